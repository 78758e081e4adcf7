/* The size of an object and the places of its references.
 *
 * A collection may unload the classes of the objects that it frees. So their shapes are copied before it,
 * and afterwards nothing is read through a class pointer. One that is not in the copy ends the walk.
 */

/* A Block is adjacent reference fields, as in HotSpot's OopMapBlock. The referent of a Reference is in none. */
typedef struct {
  int32_t offset;
  uint32_t count;
} Block;

enum Form { INSTANCE, MIRROR, STACK_CHUNK, PRIMITIVES, REFERENCES };

typedef struct {
  char *class, *name;
  int32_t layout_helper;
  enum Form form;
  int size; /* of an instance, or of an array's header */
  int element_shift, block_count;
  Block *blocks;
  uint32_t number; /* in the order of their names in the graph */
} Shape;

static Shape *shapes; /* open addressing, at most half full */
static size_t shape_capacity, shape_count;
static uint32_t shapes_named;

static Shape *slot_for_shape(Shape *table, size_t capacity, const char *class) {
  size_t at = (uintptr_t)class * 0x9e3779b97f4a7c15 >> 32 & (capacity - 1);
  while (table[at].class && table[at].class != class) at = (at + 1) & (capacity - 1);
  return &table[at];
}

static void grow_shapes(void) {
  size_t capacity = shape_capacity ? 2 * shape_capacity : 4096;
  Shape *table = needed(calloc(capacity, sizeof *table));
  for (size_t i = 0; i < shape_capacity; i++) {
    if (shapes[i].class) *slot_for_shape(table, capacity, shapes[i].class) = shapes[i];
  }
  free(shapes);
  shapes = table;
  shape_capacity = capacity;
}

static int is_named(const char *symbol, const char *name) {
  return AT(uint16_t, symbol, hotspot.symbol_length) == strlen(name) &&
         !memcmp(symbol + hotspot.symbol_body, name, strlen(name));
}

/* The blocks follow the class's own structure and its two tables of methods. */
static void copy_instance_shape(Shape *shape) {
  char *class = shape->class;
  shape->size = shape->layout_helper & ~7;
  if (is_named(shape->name, "java/lang/Class")) shape->form = MIRROR;
  if (is_named(shape->name, "jdk/internal/vm/StackChunk")) shape->form = STACK_CHUNK;
  intptr_t tables = AT(int, class, hotspot.vtable_length) + AT(int, class, hotspot.itable_length);
  int count = AT(int, class, hotspot.map_count);
  shape->blocks = needed(malloc(count * sizeof(Block) + 1));
  memcpy(shape->blocks, class + hotspot.instance_class_size + tables * sizeof(void *), count * sizeof(Block));
  shape->block_count = count;
}

/* A negative layout helper is an array's: a tag, its header's size, its element's type and that type's shift. */
static void copy_shape(char *class) {
  if (2 * shape_count >= shape_capacity) grow_shapes();
  Shape *shape = slot_for_shape(shapes, shape_capacity, class);
  char *name = AT(char *, class, hotspot.class_name);
  int32_t helper = AT(int32_t, class, hotspot.layout_helper);
  if (!name || (shape->class && shape->name == name && shape->layout_helper == helper)) return;
  shape_count += !shape->class;
  free(shape->blocks);
  *shape = (Shape){class, name, helper, .number = shapes_named++};
  if (helper < 0) {
    shape->form = helper & 1 << 30 ? PRIMITIVES : REFERENCES;
    shape->size = helper >> 16 & 0xff;
    shape->element_shift = helper & 0xff;
  } else {
    copy_instance_shape(shape);
  }
  put_number(CLASS);
  put_text(name + hotspot.symbol_body, AT(uint16_t, name, hotspot.symbol_length));
}

static void copy_shapes(void) {
  for (char *loader = *hotspot.loaders; loader; loader = AT(char *, loader, hotspot.next_loader)) {
    char *class = AT(char *, loader, hotspot.loader_classes);
    for (; class; class = AT(char *, class, hotspot.next_class)) copy_shape(class);
  }
}

static inline char *class_of(const char *object) {
  if (!hotspot.narrow_classes) return AT(char *, object, 8);
  return hotspot.class_base + ((uint64_t)AT(uint32_t, object, 8) << hotspot.class_shift);
}

static inline const Shape *shape_of(const char *object) {
  const Shape *shape = slot_for_shape(shapes, shape_capacity, class_of(object));
  if (!shape->class) abandon(UNREADABLE);
  return shape;
}

static inline uint32_t length_of(const char *array) { return AT(uint32_t, array, hotspot.narrow_classes ? 12 : 16); }

static inline size_t reference_size(void) { return hotspot.narrow_references ? 4 : 8; }

/* A stack chunk has its frames, and then a bit for each place in them that could hold a reference. */
static size_t stack_chunk_size(const char *chunk, const Shape *shape) {
  size_t frames = 8 * (size_t)AT(uint32_t, chunk, hotspot.chunk_size);
  return shape->size + frames + (frames / reference_size() + 63) / 64 * 8;
}

/* Returns the size of an object that must end within so many bytes. */
static inline size_t size_of(const char *object, const Shape *shape, size_t room) {
  size_t size = shape->size;
  if (shape->form >= PRIMITIVES) size += (size_t)length_of(object) << shape->element_shift;
  if (shape->form == MIRROR) size = 8 * (size_t)AT(uint32_t, object, hotspot.mirror_size);
  if (shape->form == STACK_CHUNK) size = stack_chunk_size(object, shape);
  size = (size + hotspot.alignment - 1) & -(size_t)hotspot.alignment;
  if (size < 16 || size > room) abandon(UNREADABLE);
  return size;
}

static inline int has_references(const Shape *shape) { return shape->block_count || shape->form == REFERENCES; }

#define CARD_SIZE 512

/* Reports whether an object is an array of more references than a card has. */
static int is_large_array(const char *object, const Shape *shape) {
  return shape->form == REFERENCES && length_of(object) * reference_size() > CARD_SIZE;
}

static inline char *load_reference(const char *slot) {
  if (!hotspot.narrow_references) return AT(char *, slot, 0);
  uint64_t narrow = AT(uint32_t, slot, 0);
  return narrow ? hotspot.reference_base + (narrow << hotspot.reference_shift) : NULL;
}

/* Slots steps through the references of an object, or of a part of an array. */
typedef struct {
  const char *object, *next, *end;
  const Block *block, *blocks_end;
} Slots;

static inline Slots slots_of(const char *object, const Shape *shape) {
  if (shape->form != REFERENCES) return (Slots){object, NULL, NULL, shape->blocks, shape->blocks + shape->block_count};
  const char *first = object + shape->size;
  return (Slots){object, first, first + length_of(object) * reference_size()};
}

/* Returns the next reference that is not null, or NULL after the last. */
static inline char *next_target(Slots *slots) {
  for (;;) {
    while (slots->next < slots->end) {
      char *target = load_reference(slots->next);
      slots->next += reference_size();
      if (target) return target;
    }
    if (slots->block == slots->blocks_end) return NULL;
    slots->next = slots->object + slots->block->offset;
    slots->end = slots->next + slots->block++->count * reference_size();
  }
}
