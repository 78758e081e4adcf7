/* The walk around each collection, and what the rest of the agent does for it. The collector must be Serial,
 * and must promote whatever survives. A young collection then keeps all that the dead old objects hold, so the
 * next checkpoint still finds it.
 */

/* SPARE_HANDLES are for the large arrays that go straight to the old generation between two collections. */
#define SPARE_HANDLES 4096

static int walking;               /* pointers are being recorded */
static int is_tracked;            /* the collection under way had its start seen */
static unsigned collections_before;
static volatile int needs_service; /* a collection has ended since serve_walk last ran */
static volatile int is_requested; /* the collection under way is a checkpoint */

static void end_walk(int mishap, size_t length) {
  if (!mishap) return;
  graph.count = length;
  graph.items[graph.count++] = ABANDONED;
  graph.items[graph.count++] = mishap;
  walking = 0;
}

static void JNICALL before_collection(jvmtiEnv *env) {
  lock_walk();
  size_t length = graph.count;
  int mishap = setjmp(walk_exit);
  if (walking && !mishap) {
    collections_before = *hotspot.collections;
    copy_shapes();
    track_before_collection();
    old_copy.count = 0;
    if (is_requested) copy_old_generation();
  }
  is_tracked = walking && !mishap;
  end_walk(mishap, length);
  unlock_walk();
}

static void walk(void) {
  int full = follow_old_objects() || old_copy.count;
  date_eden(last_collection);
  scan_eden();
  follow_survivors();
  put_dead_objects();
  put_survivors();
  settle_nodes(full);
  put_writes();
  put_number(WALKED);
}

static void JNICALL after_collection(jvmtiEnv *env) {
  lock_walk();
  size_t length = graph.count;
  int mishap = setjmp(walk_exit);
  /* A collection that the JVM skipped has left eden as it was, and not fit to be walked. */
  int ran = is_tracked && *hotspot.collections != collections_before;
  if (ran && !mishap) walk();
  if (ran) last_collection = now;
  needs_service = 1;
  end_walk(mishap, length);
  unlock_walk();
}

/* Tells the walk of a sample, whose weak reference must last until the next collection has ended. */
static void watch_sample(jweak sample, uint32_t number) {
  lock_walk();
  now = number;
  if (walking && sample && RESERVE(newborn, newborn.count + 1)) {
    newborn.items[newborn.count++] = (Newborn){slot_of_handle(sample), NULL, number};
  }
  unlock_walk();
}

static int lacks_handles(void) {
  lock_walk();
  int lacks = walking && handles.count < nodes.count + SPARE_HANDLES && RESERVE(handles, handles.count + 1);
  unlock_walk();
  return lacks;
}

/* Does what a walk cannot: makes a weak reference for each node, and journals the graph. Any object will do for
 * the references' first target. */
static void serve_walk(JNIEnv *jni, jobject object) {
  needs_service = 0;
  for (jweak handle; lacks_handles() && (handle = (*jni)->NewWeakGlobalRef(jni, object));) {
    lock_walk();
    handles.items[handles.count++] = slot_of_handle(handle);
    unlock_walk();
  }
  lock_walk();
  if (graph.count) append_bytes(GRAPH, graph.items, graph.count);
  graph.count = 0;
  unlock_walk();
}

static void start_walking(JNIEnv *jni) {
  walking = find_hotspot(jni) && RESERVE(graph, MISHAP_ROOM);
  if (!walking) {
    append_bytes(GRAPH, (uint8_t[]){ABANDONED, UNKNOWN_JVM}, 2);
    return;
  }
  (*ti)->SetEventNotificationMode(ti, JVMTI_ENABLE, JVMTI_EVENT_GARBAGE_COLLECTION_START, NULL);
  (*ti)->SetEventNotificationMode(ti, JVMTI_ENABLE, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, NULL);
}
