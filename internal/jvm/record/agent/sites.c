/* Allocation sites. A site is a class and the line that asked for it: the nearest frame outside the
 * JDK's own packages, since Arrays.copyOf says little. sites.go spells the names. */

/* MAX_FRAMES is how far up the stack that frame is looked for. Each costs time at every sample. */
#define MAX_FRAMES 8

typedef struct {
  jvmtiFrameInfo frames[MAX_FRAMES];
  jint depth;
  uint64_t key; /* a hash of the frames and the class, never 0 */
} Stack;

typedef struct {
  uint64_t key;
  jlong site;
  int is_array, is_reference;
} SiteEntry;

static SiteEntry *site_table; /* open addressing, at most half full */
static size_t site_capacity;
static jlong sites;

static uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

/* Needs no lock. */
static void take_stack(Stack *stack, jclass class) {
  jint class_hash = 0;
  (*ti)->GetObjectHashCode(ti, class, &class_hash);
  if ((*ti)->GetStackTrace(ti, NULL, 0, MAX_FRAMES, stack->frames, &stack->depth)) stack->depth = 0;
  uint64_t hash = mix(0, class_hash);
  for (int i = 0; i < stack->depth; i++) {
    hash = mix(mix(hash, (uintptr_t)stack->frames[i].method), stack->frames[i].location);
  }
  stack->key = hash | 1;
}

static int line_of(jvmtiFrameInfo frame) {
  jint count, line = 0;
  jvmtiLineNumberEntry *entries;
  if ((*ti)->GetLineNumberTable(ti, frame.method, &count, &entries)) return 0;
  jlocation nearest = -1;
  for (int i = 0; i < count; i++) {
    if (entries[i].start_location <= frame.location && entries[i].start_location > nearest) {
      nearest = entries[i].start_location;
      line = entries[i].line_number;
    }
  }
  (*ti)->Deallocate(ti, (unsigned char *)entries);
  return line;
}

static int is_library(const char *signature) {
  return !strncmp(signature, "Ljava/", 6) || !strncmp(signature, "Ljdk/internal/", 14) ||
         !strncmp(signature, "Lsun/", 5);
}

/* Writes a frame as its class's signature, its method and its line, and reports whether it is the JDK's. */
static int describe_frame(JNIEnv *jni, jvmtiFrameInfo frame, char *text, size_t size) {
  jclass owner = NULL;
  char *signature = NULL, *method = NULL;
  (*ti)->GetMethodDeclaringClass(ti, frame.method, &owner);
  (*ti)->GetClassSignature(ti, owner, &signature, NULL);
  (*ti)->GetMethodName(ti, frame.method, &method, NULL, NULL);
  int library = !signature || !method || is_library(signature);
  if (signature && method) snprintf(text, size, "%s\t%s\t%d", signature, method, line_of(frame));
  (*ti)->Deallocate(ti, (unsigned char *)signature);
  (*ti)->Deallocate(ti, (unsigned char *)method);
  (*jni)->DeleteLocalRef(jni, owner);
  return library;
}

static void journal_site(JNIEnv *jni, const Stack *stack, jclass class) {
  char place[512] = "", name[1024], *signature = NULL;
  int depth = 0;
  while (depth < stack->depth && describe_frame(jni, stack->frames[depth], place, sizeof place)) depth++;
  if (depth == stack->depth && depth > 0) describe_frame(jni, stack->frames[0], place, sizeof place);
  (*ti)->GetClassSignature(ti, class, &signature, NULL);
  snprintf(name, sizeof name, "%.500s\t%s", signature ? signature : "", place);
  (*ti)->Deallocate(ti, (unsigned char *)signature);
  append_text(SITE, name);
}

/* Returns the bytes of a primitive field, or 0 for a reference. */
static int field_bytes(char type) {
  switch (type) {
    case 'Z': case 'B': return 1;
    case 'C': case 'S': return 2;
    case 'I': case 'F': return 4;
    case 'J': case 'D': return 8;
    default: return 0;
  }
}

/* Returns the instance fields of a class and its superclasses, as the value of a FIELDS entry. */
static jlong count_fields(JNIEnv *jni, jclass class) {
  enum { ACC_STATIC = 8 };
  jlong total = 0;
  jint count;
  jfieldID *fields;
  if (!class || (*ti)->GetClassFields(ti, class, &count, &fields)) return 0;
  for (int i = 0; i < count; i++) {
    jint modifiers;
    char *signature;
    if ((*ti)->GetFieldModifiers(ti, class, fields[i], &modifiers) || modifiers & ACC_STATIC) continue;
    if ((*ti)->GetFieldName(ti, class, fields[i], NULL, &signature, NULL)) continue;
    total += field_bytes(*signature) ? field_bytes(*signature) : 1 << FIELD_BITS;
    (*ti)->Deallocate(ti, (unsigned char *)signature);
  }
  (*ti)->Deallocate(ti, (unsigned char *)fields);
  jclass super = (*jni)->GetSuperclass(jni, class);
  total += count_fields(jni, super);
  (*jni)->DeleteLocalRef(jni, super);
  return total;
}

static SiteEntry *find_site(SiteEntry *table, size_t capacity, uint64_t key) {
  size_t at = key >> 1 & (capacity - 1);
  while (table[at].key && table[at].key != key) at = (at + 1) & (capacity - 1);
  return &table[at];
}

static int grow_sites(void) {
  size_t capacity = site_capacity ? 2 * site_capacity : 1024;
  SiteEntry *table = calloc(capacity, sizeof *table);
  if (!table) return 0;
  for (size_t i = 0; i < site_capacity; i++) {
    if (site_table[i].key) *find_site(table, capacity, site_table[i].key) = site_table[i];
  }
  free(site_table);
  site_table = table;
  site_capacity = capacity;
  return 1;
}

/* Returns a stack's site, which it journals when it is new, or NULL if memory has run out. */
static const SiteEntry *site_of(JNIEnv *jni, const Stack *stack, jclass class) {
  if (2 * (size_t)sites >= site_capacity && !grow_sites()) return NULL;
  SiteEntry *entry = find_site(site_table, site_capacity, stack->key);
  if (!entry->key) {
    jboolean is_array = JNI_FALSE;
    (*ti)->IsArrayClass(ti, class, &is_array);
    *entry = (SiteEntry){stack->key, sites++, is_array, is_reference_class(jni, class)};
    journal_site(jni, stack, class);
    if (!is_array) append(FIELDS, count_fields(jni, class));
  }
  return entry;
}
