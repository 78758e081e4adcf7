/* JVMTI agent that samples object lifetimes.
 *
 *   -agentpath:liblifetimes.so=INTERVAL,STEP,JOURNAL       (sizes in bytes; the path may hold commas)
 *
 * The JVM samples allocated bytes as a Poisson process with mean INTERVAL. Every STEP bytes the
 * agent forces a full collection, a checkpoint, and notes which samples are gone. A STEP of 0
 * follows the live set. Weak references are polled because ObjectFree arrives asynchronously.
 *
 * Only live samples stay in memory. The rest goes to the journal, which is flushed at every
 * checkpoint so that a crash loses one step at most. journal.go reads it.
 */
#include <errno.h>
#include <jvmti.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A journal entry is one 64-bit word: a value above a 3-bit tag. */
enum Tag {
  BIRTH,      /* the sample's size; samples are numbered from 0 */
  DEATH,      /* the sample's number */
  CHECKPOINT, /* the microseconds that it took; it closes the deaths before it */
  END         /* the JVM's own count of allocated bytes, or 0 */
};

/* A checkpoint costs time in proportion to the live set, so a step that grows with the live set
 * keeps the slowdown level. */
#define MIN_AUTO_STEP (1 << 20)
#define STEPS_PER_LIVE_SET 32

typedef struct {
  jweak object;
  jlong number;
  double bytes; /* all that the sample stands for */
} Sample;

static long long interval, step;
static jobject thread_bean;
static jmethodID total_allocated;
static jlong allocated_at_start;

static jrawMonitorID lock; /* guards everything below */
static FILE *journal;      /* NULL once recording has stopped */
static Sample *live;
static size_t live_count, live_capacity;
static jlong samples;
static double allocation_clock, next_checkpoint;

static void append(enum Tag tag, jlong value) {
  jlong entry = value << 3 | tag;
  fwrite(&entry, sizeof entry, 1, journal);
}

/* The program matters more than its recording, so a fault stops only the recording. */
static void give_up(jvmtiEnv *ti, const char *why) {
  fprintf(stderr, "regionsim: recording stopped: %s\n", why);
  (*ti)->SetEventNotificationMode(ti, JVMTI_DISABLE, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, NULL);
  fclose(journal);
  journal = NULL;
}

/* Checkpoints fall on multiples of the step. An eden is whole regions, so that is where simulated
 * pauses tend to fall too, and at a checkpoint liveness is known and not interpolated. */
static void schedule(double live_bytes) {
  double length = step ? step : MIN_AUTO_STEP;
  while (!step && 1.5 * length * STEPS_PER_LIVE_SET <= live_bytes) length *= 2;
  next_checkpoint = (floor(allocation_clock / length) + 1) * length;
}

/* Journals the samples that have died, and returns the bytes that the others stand for. */
static double sweep(JNIEnv *jni) {
  double live_bytes = 0;
  size_t kept = 0;
  for (size_t i = 0; i < live_count; i++) {
    if ((*jni)->IsSameObject(jni, live[i].object, NULL)) {
      append(DEATH, live[i].number);
      (*jni)->DeleteWeakGlobalRef(jni, live[i].object);
    } else {
      live_bytes += live[i].bytes;
      live[kept++] = live[i];
    }
  }
  live_count = kept;
  return live_bytes;
}

static void checkpoint(jvmtiEnv *ti, JNIEnv *jni) {
  jlong start, end;
  (*ti)->GetTime(ti, &start);
  if ((*ti)->ForceGarbageCollection(ti) != JVMTI_ERROR_NONE) {
    give_up(ti, "the JVM refused to collect");
    return;
  }
  schedule(sweep(jni));
  (*ti)->GetTime(ti, &end);
  append(CHECKPOINT, (end - start) / 1000);
  if (fflush(journal) || ferror(journal)) give_up(ti, strerror(errno));
}

static void track(jvmtiEnv *ti, JNIEnv *jni, jobject object, jlong size) {
  if (live_count == live_capacity) {
    Sample *grown = realloc(live, (2 * live_capacity + 1024) * sizeof *live);
    if (!grown) {
      give_up(ti, "out of memory; raise --interval");
      return;
    }
    live = grown;
    live_capacity = 2 * live_capacity + 1024;
  }
  double bytes = size * round(-1000 / expm1(-(double)size / interval)) / 1000; /* as recording.go counts */
  live[live_count++] = (Sample){(*jni)->NewWeakGlobalRef(jni, object), samples++, bytes};
  allocation_clock += bytes;
  append(BIRTH, size);
}

static void JNICALL on_sample(jvmtiEnv *ti, JNIEnv *jni, jthread thread, jobject object, jclass class, jlong size) {
  (*ti)->RawMonitorEnter(ti, lock);
  if (journal && allocation_clock >= next_checkpoint) checkpoint(ti, jni);
  if (journal) track(ti, jni, object, size);
  (*ti)->RawMonitorExit(ti, lock);
}

/* Finds the JVM's count of allocated bytes, which includes threads that have ended. A JVM before
 * 17.0.9, or one without jdk.management, has none. */
static void find_counter(JNIEnv *jni) {
  jclass factory = (*jni)->FindClass(jni, "java/lang/management/ManagementFactory");
  jclass type = factory ? (*jni)->FindClass(jni, "com/sun/management/ThreadMXBean") : NULL;
  if (!type || !(total_allocated = (*jni)->GetMethodID(jni, type, "getTotalThreadAllocatedBytes", "()J"))) return;
  jmethodID get = (*jni)->GetStaticMethodID(jni, factory, "getThreadMXBean", "()Ljava/lang/management/ThreadMXBean;");
  jobject bean = get ? (*jni)->CallStaticObjectMethod(jni, factory, get) : NULL;
  if (!(*jni)->ExceptionCheck(jni) && (*jni)->IsInstanceOf(jni, bean, type)) thread_bean = (*jni)->NewGlobalRef(jni, bean);
}

static jlong allocated(JNIEnv *jni) {
  jlong bytes = thread_bean ? (*jni)->CallLongMethod(jni, thread_bean, total_allocated) : 0;
  (*jni)->ExceptionClear(jni);
  return bytes;
}

/* The main thread's first TLAB, megabytes long, predates sampling and would go unseen; a collection
 * retires it. Smaller TLABs are no cure: JDK 17 undersamples what is allocated outside one. */
static void JNICALL on_start(jvmtiEnv *ti, JNIEnv *jni, jthread thread) {
  find_counter(jni);
  (*jni)->ExceptionClear(jni);
  allocated_at_start = allocated(jni);
  (*ti)->SetEventNotificationMode(ti, JVMTI_ENABLE, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, NULL);
  (*ti)->ForceGarbageCollection(ti);
}

static void JNICALL on_end(jvmtiEnv *ti, JNIEnv *jni) {
  jlong total = allocated(jni) - allocated_at_start; /* runs Java code, so not under the lock */
  (*ti)->RawMonitorEnter(ti, lock);
  if (journal) checkpoint(ti, jni);
  if (journal) {
    append(END, total > 0 ? total : 0);
    fclose(journal);
    journal = NULL;
  }
  (*ti)->RawMonitorExit(ti, lock);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
  int path = 0;
  if (!options || sscanf(options, "%lld,%lld,%n", &interval, &step, &path) != 2 || !path) {
    fprintf(stderr, "regionsim: the agent's options are INTERVAL,STEP,JOURNAL\n");
    return JNI_ERR;
  }
  /* "x": a child JVM that inherits this one's arguments runs unrecorded and leaves the journal alone. */
  if (!(journal = fopen(options + path, "wbx"))) {
    if (errno == EEXIST) return JNI_OK;
    perror(options + path);
    return JNI_ERR;
  }
  schedule(0);
  jvmtiEnv *ti;
  jvmtiCapabilities capabilities = {.can_generate_sampled_object_alloc_events = 1};
  jvmtiEventCallbacks callbacks = {.SampledObjectAlloc = on_sample, .VMInit = on_start, .VMDeath = on_end};
  if ((*vm)->GetEnv(vm, (void **)&ti, JVMTI_VERSION_11) || (*ti)->AddCapabilities(ti, &capabilities) ||
      (*ti)->CreateRawMonitor(ti, "lifetimes", &lock) || (*ti)->SetEventCallbacks(ti, &callbacks, sizeof callbacks) ||
      (*ti)->SetHeapSamplingInterval(ti, (jint)interval) ||
      (*ti)->SetEventNotificationMode(ti, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL) ||
      (*ti)->SetEventNotificationMode(ti, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, NULL)) {
    fprintf(stderr, "regionsim: this JVM cannot sample allocations; use HotSpot 11 or later\n");
    return JNI_ERR;
  }
  return JNI_OK;
}
