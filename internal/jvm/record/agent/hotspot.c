/* Where HotSpot keeps its heap and its classes.
 *
 * JVMTI walks a heap at over 100 ns an object, and only through tags. Reading the memory is some twenty
 * times faster. HotSpot exports tables of its own structures for debuggers, so no offset is assumed here.
 */
#ifdef _WIN32
#include <windows.h>
#define exported(name) ((void *)GetProcAddress(GetModuleHandle("jvm.dll"), name))
#else
#include <dlfcn.h>
#define exported(name) dlsym(dlopen(NULL, RTLD_LAZY), name)
#endif

#define AT(type, base, offset) (*(type *)((char *)(base) + (offset)))

typedef struct {
  char **bottom, **top;
} Space;

static struct {
  int incomplete; /* this JVM lacks something that the walk needs */
  Space eden, old;
  unsigned *collections;
  int narrow_references, narrow_classes, alignment;
  char *reference_base, *class_base;
  int reference_shift, class_shift;
  char **loaders;
  intptr_t next_loader, loader_classes, next_class;
  intptr_t layout_helper, class_name, vtable_length, itable_length, map_count, instance_class_size;
  intptr_t symbol_length, symbol_body;
  intptr_t mirror_size, chunk_size; /* the fields that hold the size of a Class and of a StackChunk */
} hotspot;

static uint64_t table_value(const char *table, const char *name) {
  char symbol[128];
  snprintf(symbol, sizeof symbol, "gHotSpotVM%s%s", table, name);
  uint64_t *value = exported(symbol);
  hotspot.incomplete |= !value;
  return value ? *value : 0;
}

/* Returns the offset of a field, or its address if it is static. It goes by any of the names in a list of
 * the form "Type::field Type::field", as releases move them about. */
static intptr_t field(const char *names) {
  uint64_t type = table_value("StructEntry", "TypeNameOffset"), name = table_value("StructEntry", "FieldNameOffset");
  uint64_t stride = table_value("StructEntry", "ArrayStride");
  char *entry = (char *)table_value("Structs", ""), list[256], wanted[256];
  snprintf(list, sizeof list, " %s ", names);
  for (; !hotspot.incomplete && AT(char *, entry, type); entry += stride) {
    snprintf(wanted, sizeof wanted, " %s::%s ", AT(char *, entry, type), AT(char *, entry, name));
    if (!strstr(list, wanted)) continue;
    int is_static = AT(int32_t, entry, table_value("StructEntry", "IsStaticOffset"));
    return AT(intptr_t, entry, table_value("StructEntry", is_static ? "AddressOffset" : "OffsetOffset"));
  }
  hotspot.incomplete = 1;
  return 0;
}

/* Returns the address of a static field, or that of a zero. */
static void *variable(const char *names) {
  static uint64_t zero;
  intptr_t address = field(names);
  return address ? (void *)address : &zero;
}

static intptr_t size_of_type(const char *wanted) {
  uint64_t name = table_value("TypeEntry", "TypeNameOffset"), stride = table_value("TypeEntry", "ArrayStride");
  char *entry = (char *)table_value("Types", "");
  for (; !hotspot.incomplete && AT(char *, entry, name); entry += stride) {
    if (!strcmp(AT(char *, entry, name), wanted)) return AT(uint64_t, entry, table_value("TypeEntry", "SizeOffset"));
  }
  hotspot.incomplete = 1;
  return 0;
}

/* Returns the address of a flag's value, or NULL if this release has no such flag. */
static void *flag(const char *wanted) {
  char *flags = *(char **)variable("JVMFlag::flags");
  size_t count = *(size_t *)variable("JVMFlag::numFlags");
  intptr_t size = size_of_type("JVMFlag"), name = field("JVMFlag::_name"), value = field("JVMFlag::_addr");
  for (size_t i = 0; !hotspot.incomplete && i < count; i++) {
    char *known = AT(char *, flags + i * size, name);
    if (known && !strcmp(known, wanted)) return AT(void *, flags + i * size, value);
  }
  return NULL;
}

static int is_on(const char *name) {
  char *value = flag(name);
  return value && *value;
}

static Space find_space(const char *generation, const char *space) {
  char *heap = *(char **)variable("Universe::_collectedHeap");
  intptr_t to_generation = field(generation), to_space = field(space);
  intptr_t bottom = field("Space::_bottom ContiguousSpace::_bottom"), top = field("ContiguousSpace::_top");
  if (hotspot.incomplete) return (Space){0};
  char *found = AT(char *, AT(char *, heap, to_generation), to_space);
  return (Space){&AT(char *, found, bottom), &AT(char *, found, top)};
}

static void find_encodings(void) {
  hotspot.narrow_references = is_on("UseCompressedOops");
  hotspot.narrow_classes = is_on("UseCompressedClassPointers");
  hotspot.reference_base = *(char **)variable(
      "Universe::_narrow_oop._base CompressedOops::_narrow_oop._base CompressedOops::_base");
  hotspot.reference_shift = *(int *)variable(
      "Universe::_narrow_oop._shift CompressedOops::_narrow_oop._shift CompressedOops::_shift");
  hotspot.class_base = *(char **)variable(
      "Universe::_narrow_klass._base CompressedKlassPointers::_narrow_klass._base CompressedKlassPointers::_base");
  hotspot.class_shift = *(int *)variable(
      "Universe::_narrow_klass._shift CompressedKlassPointers::_narrow_klass._shift CompressedKlassPointers::_shift");
}

static void find_classes(JNIEnv *jni) {
  hotspot.loaders = variable("ClassLoaderDataGraph::_head");
  hotspot.next_loader = field("ClassLoaderData::_next");
  hotspot.loader_classes = field("ClassLoaderData::_klasses");
  hotspot.next_class = field("Klass::_next_link");
  hotspot.layout_helper = field("Klass::_layout_helper");
  hotspot.class_name = field("Klass::_name");
  hotspot.vtable_length = field("Klass::_vtable_len");
  hotspot.itable_length = field("InstanceKlass::_itable_len");
  hotspot.map_count = field("InstanceKlass::_nonstatic_oop_map_size");
  hotspot.instance_class_size = size_of_type("InstanceKlass");
  hotspot.symbol_length = field("Symbol::_length");
  hotspot.symbol_body = field("Symbol::_body");
  hotspot.mirror_size = *(int *)variable("java_lang_Class::_oop_size_offset");

  /* The ID of an instance field is its offset, above two bits. Before JDK 21 there is no such class. */
  jclass chunk = (*jni)->FindClass(jni, "jdk/internal/vm/StackChunk");
  if (chunk) hotspot.chunk_size = (intptr_t)(*jni)->GetFieldID(jni, chunk, "size", "I") >> 2;
  (*jni)->ExceptionClear(jni);
}

/* Reports whether the heap can be walked. A compact header would not outlast its object's collection. */
static int find_hotspot(JNIEnv *jni) {
  int *alignment = flag("ObjectAlignmentInBytes");
  if (!alignment || !is_on("UseSerialGC") || is_on("UseCompactObjectHeaders")) return 0;
  hotspot.alignment = *alignment;
  hotspot.eden = find_space("GenCollectedHeap::_young_gen SerialHeap::_young_gen", "DefNewGeneration::_eden_space");
  hotspot.old = find_space("GenCollectedHeap::_old_gen SerialHeap::_old_gen", "TenuredGeneration::_the_space");
  char *heap = *(char **)variable("Universe::_collectedHeap");
  hotspot.collections = &AT(unsigned, heap, field("CollectedHeap::_total_collections"));
  find_encodings();
  find_classes(jni);
  return !hotspot.incomplete;
}
