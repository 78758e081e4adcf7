/* Weak and soft references. A checkpoint clears them sooner than the program's own collector would, and
 * a program that keeps a cache in them then does more work. So the agent watches those that are sampled,
 * and journals each that a checkpoint clears while the program still holds it. */

typedef struct {
  jweak object;
  jlong sample;
} Watched;

static jclass weak_class, soft_class;
static jfieldID referent_field;
static Watched *watched;
static size_t watched_count, watched_capacity;

static void find_reference_classes(JNIEnv *jni) {
  weak_class = (*jni)->NewGlobalRef(jni, (*jni)->FindClass(jni, "java/lang/ref/WeakReference"));
  soft_class = (*jni)->NewGlobalRef(jni, (*jni)->FindClass(jni, "java/lang/ref/SoftReference"));
  referent_field = (*jni)->GetFieldID(jni, weak_class, "referent", "Ljava/lang/Object;");
}

static int is_reference_class(JNIEnv *jni, jclass class) {
  return (*jni)->IsAssignableFrom(jni, class, weak_class) || (*jni)->IsAssignableFrom(jni, class, soft_class);
}

static void watch_reference(JNIEnv *jni, jobject object, jlong sample) {
  if (watched_count == watched_capacity) {
    Watched *grown = realloc(watched, (2 * watched_capacity + 64) * sizeof *watched);
    if (!grown) return;
    watched = grown;
    watched_capacity = 2 * watched_capacity + 64;
  }
  watched[watched_count++] = (Watched){(*jni)->NewWeakGlobalRef(jni, object), sample};
}

/* Stops watching the references that have died or been cleared. It runs before a checkpoint, and again
 * after it, when those that it finds cleared are the checkpoint's doing. */
static void review_references(JNIEnv *jni, int after_checkpoint) {
  size_t kept = 0;
  for (size_t i = 0; i < watched_count; i++) {
    jobject reference = (*jni)->NewLocalRef(jni, watched[i].object);
    jobject referent = reference ? (*jni)->GetObjectField(jni, reference, referent_field) : NULL;
    if (reference && !referent && after_checkpoint) append(CLEARED, watched[i].sample);
    if (referent) {
      watched[kept++] = watched[i];
    } else {
      (*jni)->DeleteWeakGlobalRef(jni, watched[i].object);
    }
    (*jni)->DeleteLocalRef(jni, referent);
    (*jni)->DeleteLocalRef(jni, reference);
  }
  watched_count = kept;
}
