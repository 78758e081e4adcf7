/* The native methods of java.lang.Runtime that the agent stands in for.
 *
 * The recorder's heap is larger than the program's own. A program that sizes its caches by the heap
 * must not notice, so it is told the figures of its own. */

typedef jlong(JNICALL *MemoryMethod)(JNIEnv *, jobject);

/* These are set before the program starts, and read without a lock. */
static long long own_max_memory;
static MemoryMethod plain_max_memory, plain_total_memory, plain_free_memory;
static void(JNICALL *plain_gc)(JNIEnv *, jobject);

static void JNICALL explicit_gc(JNIEnv *jni, jobject runtime);

static jlong JNICALL max_memory(JNIEnv *jni, jobject runtime) { return own_max_memory; }

static jlong JNICALL total_memory(JNIEnv *jni, jobject runtime) {
  jlong total = plain_total_memory(jni, runtime);
  return total < own_max_memory ? total : own_max_memory;
}

/* Total less free memory is still the memory in use. JDK classes bind a method when it is first called,
 * so the total may have to be asked for through Java. */
static jlong JNICALL free_memory(JNIEnv *jni, jobject runtime) {
  jmethodID method = (*jni)->GetMethodID(jni, (*jni)->GetObjectClass(jni, runtime), "totalMemory", "()J");
  jlong total = (*jni)->CallLongMethod(jni, runtime, method);
  if ((*jni)->ExceptionCheck(jni)) return 0;
  jlong used = plain_total_memory(jni, runtime) - plain_free_memory(jni, runtime);
  return used < total ? total - used : 0;
}

static const struct {
  const char *name;
  void *stand_in;
  void **plain;
} runtime_methods[] = {
    {"gc", explicit_gc, (void **)&plain_gc},
    {"maxMemory", max_memory, (void **)&plain_max_memory},
    {"totalMemory", total_memory, (void **)&plain_total_memory},
    {"freeMemory", free_memory, (void **)&plain_free_memory},
};

static void JNICALL on_bind(jvmtiEnv *env, JNIEnv *jni, jthread thread, jmethodID method, void *address, void **bound) {
  jclass owner;
  char *signature = NULL, *name = NULL;
  if (!jni || (*ti)->GetMethodDeclaringClass(ti, method, &owner)) return;
  (*ti)->GetClassSignature(ti, owner, &signature, NULL);
  if (signature && !strcmp(signature, "Ljava/lang/Runtime;")) (*ti)->GetMethodName(ti, method, &name, NULL, NULL);
  for (size_t i = 0; name && i < sizeof runtime_methods / sizeof *runtime_methods; i++) {
    if (strcmp(name, runtime_methods[i].name)) continue;
    *runtime_methods[i].plain = address;
    *bound = runtime_methods[i].stand_in;
  }
  (*ti)->Deallocate(ti, (unsigned char *)signature);
  (*ti)->Deallocate(ti, (unsigned char *)name);
}

/* A probe is a JVM that has the user's own heap and runs no program. It prints what Runtime would tell
 * the program, for probe.go. */
static void JNICALL on_probe(jvmtiEnv *env, JNIEnv *jni, jthread thread) {
  jclass class = (*jni)->FindClass(jni, "java/lang/Runtime");
  jmethodID get = (*jni)->GetStaticMethodID(jni, class, "getRuntime", "()Ljava/lang/Runtime;");
  jmethodID memory = (*jni)->GetMethodID(jni, class, "maxMemory", "()J");
  jmethodID processors = (*jni)->GetMethodID(jni, class, "availableProcessors", "()I");
  jobject runtime = (*jni)->CallStaticObjectMethod(jni, class, get);
  printf("\nlong maxMemory = %lld\n", (long long)(*jni)->CallLongMethod(jni, runtime, memory));
  printf("int availableProcessors = %d\n", (int)(*jni)->CallIntMethod(jni, runtime, processors));
  fflush(stdout);
}

static jint start_probe(void) {
  jvmtiEventCallbacks callbacks = {.VMInit = on_probe};
  (*ti)->SetEventCallbacks(ti, &callbacks, sizeof callbacks);
  return (*ti)->SetEventNotificationMode(ti, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL) ? JNI_ERR : JNI_OK;
}
