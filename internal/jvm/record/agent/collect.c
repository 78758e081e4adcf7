/* A full collection that really happens.
 *
 * Up to JDK 21, the JVM skips a forced collection while any thread is in a JNI critical section, as
 * in java.util.zip, and says that it ran. A canary shows the skip. A gate then keeps threads out of
 * new sections, or one that compresses in a loop would never leave a moment free.
 */

/* PATIENCE_MS is how long the open sections get to end. */
#define PATIENCE_MS 500

static jobject canary;           /* it has lived through a full collection, so no young one frees it */
static jrawMonitorID gate;       /* held while a collection waits */
static jrawMonitorID alarm_bell; /* never rung; it is waited on to sleep */
static volatile int gate_closed; /* read without a lock */
static _Thread_local int critical_depth;
static jniNativeInterface plain_jni; /* set once, before any thread can read it */

static void enter_critical(void) {
  if (critical_depth++ == 0 && gate_closed) {
    (*ti)->RawMonitorEnter(ti, gate);
    (*ti)->RawMonitorExit(ti, gate);
  }
}

static void leave_critical(void) {
  if (critical_depth > 0) critical_depth--;
}

static void *JNICALL get_array(JNIEnv *jni, jarray array, jboolean *copied) {
  enter_critical();
  return plain_jni.GetPrimitiveArrayCritical(jni, array, copied);
}

static void JNICALL release_array(JNIEnv *jni, jarray array, void *elements, jint mode) {
  plain_jni.ReleasePrimitiveArrayCritical(jni, array, elements, mode);
  leave_critical();
}

static const jchar *JNICALL get_string(JNIEnv *jni, jstring string, jboolean *copied) {
  enter_critical();
  return plain_jni.GetStringCritical(jni, string, copied);
}

static void JNICALL release_string(JNIEnv *jni, jstring string, const jchar *chars) {
  plain_jni.ReleaseStringCritical(jni, string, chars);
  leave_critical();
}

static void install_gate(void) {
  jniNativeInterface *table;
  if ((*ti)->GetJNIFunctionTable(ti, &table)) return;
  plain_jni = *table;
  table->GetPrimitiveArrayCritical = get_array;
  table->ReleasePrimitiveArrayCritical = release_array;
  table->GetStringCritical = get_string;
  table->ReleaseStringCritical = release_string;
  (*ti)->SetJNIFunctionTable(ti, table);
  (*ti)->Deallocate(ti, (unsigned char *)table);
}

/* Returns NULL if the heap has no room for it. The program's own exception, if it has one, is kept. */
static jobject new_canary(JNIEnv *jni) {
  if ((*jni)->ExceptionCheck(jni)) return NULL;
  jobject local = (*jni)->NewByteArray(jni, 0);
  (*jni)->ExceptionClear(jni);
  jobject global = (*jni)->NewGlobalRef(jni, local);
  (*jni)->DeleteLocalRef(jni, local);
  return global;
}

static int force_until_gone(JNIEnv *jni, jweak watched) {
  for (int waited = 0; waited < PATIENCE_MS; waited++) {
    if ((*ti)->ForceGarbageCollection(ti)) return 0;
    if ((*jni)->IsSameObject(jni, watched, NULL)) return 1;
    (*ti)->RawMonitorEnter(ti, alarm_bell);
    (*ti)->RawMonitorWait(ti, alarm_bell, 1);
    (*ti)->RawMonitorExit(ti, alarm_bell);
  }
  return 0;
}

/* Reports whether the whole heap was collected. */
static int collect(JNIEnv *jni) {
  jobject successor = new_canary(jni);
  if (!successor) return 0;
  jweak watched = (*jni)->NewWeakGlobalRef(jni, canary);
  (*jni)->DeleteGlobalRef(jni, canary);

  (*ti)->RawMonitorEnter(ti, gate);
  gate_closed = 1;
  int collected = force_until_gone(jni, watched);
  gate_closed = 0;
  (*ti)->RawMonitorExit(ti, gate);

  canary = collected ? successor : (*jni)->NewGlobalRef(jni, watched);
  if (!collected) (*jni)->DeleteGlobalRef(jni, successor);
  (*jni)->DeleteWeakGlobalRef(jni, watched);
  return collected;
}
