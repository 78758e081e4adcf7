/* JVMTI agent that samples object lifetimes.
 *
 *   -agentpath:liblifetimes.so=INTERVAL,STEP,MAX_MEMORY,GC_DISABLED,SAME_TIME       (sizes in bytes)
 *   -agentpath:liblifetimes.so=probe
 *
 * The JVM samples allocated bytes as a Poisson process with mean INTERVAL. Every STEP bytes the
 * agent forces a full collection, a checkpoint, and notes which samples are gone. A STEP of 0
 * follows the time that checkpoints take. Weak references are polled because ObjectFree arrives
 * asynchronously.
 *
 * A SAME_TIME above 0 also records pointers: see walk.c.
 *
 * Only samples that were not yet found dead stay in memory. The rest goes to the journal, which is
 * flushed at every checkpoint so that a crash loses one step at most.
 */

/* CHECKPOINT_SHARE of the time goes to checkpoints. More would place deaths more closely, and slow
 * the program more. Options.Slowdown announces what it comes to. */
#define CHECKPOINT_SHARE 0.5
/* ALLOWANCE_NS may be spent ahead of that share, so that a brief program gets checkpoints too. */
#define ALLOWANCE_NS 400e6
/* LEAST_STEP is the mean allocation between checkpoints when time is no limit. */
#define LEAST_STEP (1 << 20)

typedef struct {
  jweak object;
  jlong number;
} Sample;

static long long interval, step;
static int gc_disabled; /* the user's line has -XX:+DisableExplicitGC */
static jobject thread_bean;
static jmethodID total_allocated;
static jlong allocated_at_start;

static Sample *live;
static size_t live_count, live_capacity;
static jlong samples, threads, last_origin = -1;
static _Thread_local jlong thread_number = -1; /* a virtual thread has its carrier's */
static double allocation_clock, last_checkpoint;
/* The next checkpoint waits for its time, and then for its place on the allocation clock, which is 0 until then. */
static double due_ns, due_bytes;

static jlong now_ns(void) {
  jlong now;
  (*ti)->GetTime(ti, &now);
  return now;
}

/* Returns a number from 0 to 1. */
static double draw(void) {
  static uint64_t draws;
  return (mix(mix(0, ++draws), 0) >> 11) * 0x1p-53;
}

static void schedule(jlong start, jlong end) {
  last_checkpoint = allocation_clock;
  due_bytes = step ? (floor(allocation_clock / step) + 1) * step : 0;
  due_ns = fmax(due_ns, start - ALLOWANCE_NS) + (end - start) / CHECKPOINT_SHARE;
}

/* A checkpoint that came as soon as there was time for it would favour the stretches in which the
 * program allocates slowly, and could fall in with a rhythm of the program's. So it comes a random
 * number of bytes later. The time that this takes counts towards the next. */
static int is_due(void) {
  if (!due_bytes && now_ns() >= due_ns) {
    double least = fmax(LEAST_STEP, interval);
    due_bytes = fmax(allocation_clock, last_checkpoint + least / 2) +
                draw() * fmax(least, allocation_clock - last_checkpoint);
  }
  return due_bytes && allocation_clock >= due_bytes;
}

/* Journals the samples that have died. */
static void sweep(JNIEnv *jni) {
  size_t kept = 0;
  for (size_t i = 0; i < live_count; i++) {
    if ((*jni)->IsSameObject(jni, live[i].object, NULL)) {
      append(DEATH, live[i].number);
      (*jni)->DeleteWeakGlobalRef(jni, live[i].object);
    } else {
      live[kept++] = live[i];
    }
  }
  live_count = kept;
}

static void checkpoint(JNIEnv *jni) {
  jlong start = now_ns();
  review_references(jni, 0);
  serve_walk(jni, canary);
  is_requested = 1;
  int collected = collect(jni);
  is_requested = 0;
  serve_walk(jni, canary);
  if (collected) sweep(jni);
  review_references(jni, 1);
  jlong end = now_ns();
  schedule(start, end);
  append(collected ? CHECKPOINT : SKIPPED, (end - start) / 1000);
  flush_journal();
}

static int grow_live(void) {
  Sample *grown = realloc(live, (2 * live_capacity + 1024) * sizeof *live);
  if (!grown) return 0;
  live = grown;
  live_capacity = 2 * live_capacity + 1024;
  return 1;
}

static void track(JNIEnv *jni, jobject object, jlong size, const SiteEntry *site) {
  if (!site || (live_count == live_capacity && !grow_live())) {
    give_up(ENOMEM);
    return;
  }
  if (thread_number < 0) thread_number = threads++ % (1 << THREAD_BITS);
  jlong origin = site->site << THREAD_BITS | thread_number;
  if (origin != last_origin) append(ORIGIN, last_origin = origin);
  if (site->is_array) append(LENGTH, (*jni)->GetArrayLength(jni, object));
  if (site->is_reference) watch_reference(jni, object, samples);
  append(BIRTH, size);
  jweak weak = (*jni)->NewWeakGlobalRef(jni, object);
  watch_sample(weak, samples);
  live[live_count++] = (Sample){weak, samples++};
  allocation_clock += size * round(-1000 / expm1(-(double)size / interval)) / 1000; /* as recording.go counts */
}

static _Thread_local int in_agent; /* the canary's own allocation is no sample */

static void JNICALL on_sample(jvmtiEnv *env, JNIEnv *jni, jthread thread, jobject object, jclass class, jlong size) {
  if (in_agent) return;
  Stack stack;
  take_stack(&stack, class);
  (*ti)->RawMonitorEnter(ti, lock);
  in_agent = 1;
  if (journal && needs_service) serve_walk(jni, object);
  if (journal && is_due()) checkpoint(jni);
  if (journal) track(jni, object, size, site_of(jni, &stack, class));
  in_agent = 0;
  (*ti)->RawMonitorExit(ti, lock);
}

/* Stands in for System.gc(). The checkpoint is the collection that the program asked for, so its time is
 * the program's own and delays no other. */
static void JNICALL explicit_gc(JNIEnv *jni, jobject runtime) {
  (*ti)->RawMonitorEnter(ti, lock);
  int recording = journal && canary;
  if (recording) append(EXPLICIT, 0);
  if (recording && !gc_disabled) {
    double due = due_ns;
    in_agent = 1;
    checkpoint(jni);
    in_agent = 0;
    due_ns = due;
  }
  (*ti)->RawMonitorExit(ti, lock);
  if (!recording) plain_gc(jni, runtime);
}

/* Finds the JVM's count of allocated bytes, which includes threads that have ended. A JVM before
 * 17.0.9, or one without jdk.management, has none. */
static void find_counter(JNIEnv *jni) {
  jclass factory = (*jni)->FindClass(jni, "java/lang/management/ManagementFactory");
  jclass type = factory ? (*jni)->FindClass(jni, "com/sun/management/ThreadMXBean") : NULL;
  if (!type || !(total_allocated = (*jni)->GetMethodID(jni, type, "getTotalThreadAllocatedBytes", "()J"))) return;
  jmethodID get = (*jni)->GetStaticMethodID(jni, factory, "getThreadMXBean", "()Ljava/lang/management/ThreadMXBean;");
  jobject bean = get ? (*jni)->CallStaticObjectMethod(jni, factory, get) : NULL;
  if (!(*jni)->ExceptionCheck(jni) && (*jni)->IsInstanceOf(jni, bean, type)) {
    thread_bean = (*jni)->NewGlobalRef(jni, bean);
  }
}

static jlong allocated(JNIEnv *jni) {
  jlong bytes = thread_bean ? (*jni)->CallLongMethod(jni, thread_bean, total_allocated) : 0;
  (*jni)->ExceptionClear(jni);
  return bytes;
}

/* The main thread's first TLAB, megabytes long, predates sampling and would go unseen; a collection
 * retires it. Smaller TLABs are no cure: JDK 17 undersamples what is allocated outside one. */
static void JNICALL on_start(jvmtiEnv *env, JNIEnv *jni, jthread thread) {
  install_gate();
  find_reference_classes(jni);
  find_counter(jni);
  (*jni)->ExceptionClear(jni);
  if (same_time) start_walking(jni);
  canary = new_canary(jni);
  allocated_at_start = allocated(jni);
  due_ns = now_ns() - ALLOWANCE_NS;
  due_bytes = step ? step : LEAST_STEP;
  (*ti)->SetEventNotificationMode(ti, JVMTI_ENABLE, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, NULL);
  (*ti)->ForceGarbageCollection(ti);
}

static void JNICALL on_end(jvmtiEnv *env, JNIEnv *jni) {
  jlong total = allocated(jni) - allocated_at_start; /* runs Java code, so not under the lock */
  (*ti)->RawMonitorEnter(ti, lock);
  in_agent = 1;
  if (journal) checkpoint(jni);
  if (journal) {
    append(END, total > 0 ? total : 0);
    flush_journal();
  }
  if (journal) fclose(journal);
  journal = NULL;
  (*ti)->RawMonitorExit(ti, lock);
}

static int enable(jvmtiEvent event) { return !(*ti)->SetEventNotificationMode(ti, JVMTI_ENABLE, event, NULL); }

static int create_lock(const char *name, jrawMonitorID *monitor) { return !(*ti)->CreateRawMonitor(ti, name, monitor); }

static jint start_recording(void) {
  jvmtiCapabilities capabilities = {
      .can_generate_sampled_object_alloc_events = 1,
      .can_get_line_numbers = 1,
      .can_generate_garbage_collection_events = 1,
      .can_generate_native_method_bind_events = 1,
      .can_generate_early_vmstart = 1, /* the JDK asks for Runtime.maxMemory() before the usual start */
  };
  jvmtiEventCallbacks callbacks = {
      .SampledObjectAlloc = on_sample,
      .NativeMethodBind = on_bind,
      .VMInit = on_start,
      .VMDeath = on_end,
      .GarbageCollectionStart = before_collection,
      .GarbageCollectionFinish = after_collection,
  };
  int ready = !(*ti)->AddCapabilities(ti, &capabilities) &&
              create_lock("lifetimes", &lock) && create_lock("gate", &gate) && create_lock("alarm", &alarm_bell) &&
              !(*ti)->SetEventCallbacks(ti, &callbacks, sizeof callbacks) &&
              !(*ti)->SetHeapSamplingInterval(ti, (jint)interval) &&
              enable(JVMTI_EVENT_NATIVE_METHOD_BIND) && enable(JVMTI_EVENT_VM_INIT) && enable(JVMTI_EVENT_VM_DEATH);
  if (!ready) fprintf(stderr, "regionsim: this JVM cannot sample allocations\n");
  return ready ? JNI_OK : JNI_ERR;
}

/* The journal's path comes in a variable that the agent takes away. So a child JVM that is given this
 * one's arguments runs unrecorded. */
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  if (!options || (*vm)->GetEnv(vm, (void **)&ti, JVMTI_VERSION_11)) return JNI_ERR;
  if (!strcmp(options, "probe")) return start_probe();
  int given = sscanf(options, "%lld,%lld,%lld,%d,%u", &interval, &step, &own_max_memory, &gc_disabled, &same_time);
  if (given != 5) return JNI_ERR;
  restore_variables();
  char *parent = take_variable("REGIONSIM_PARENT"), *path = take_variable("REGIONSIM_JOURNAL");
  if (parent) end_with_parent(atoi(parent));
  if (path) open_journal(path);
  free(parent);
  free(path);
  return journal ? start_recording() : JNI_OK;
}
