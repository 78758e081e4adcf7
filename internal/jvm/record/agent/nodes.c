/* Nodes: the birth of every object that outlives a collection, and its identity as it moves.
 *
 * Births are sample numbers. Eden fills by address, so an object was born when the sample below it was.
 * Serial empties eden into the old generation and wipes nothing, so afterwards the dead objects still lie
 * there with their pointers, and the header of each live one says that it was moved. An old object is
 * followed through a weak reference, which the collector itself updates or clears.
 */

typedef struct {
  char *at;  /* its address before the collection */
  char *to;  /* its address after it, or NULL if it is dead */
  uint32_t born, seen; /* seen is when a full collection last found it alive */
  uint32_t sample;     /* its number plus one, or 0 */
  uint32_t name;       /* given when the graph first has to speak of it across collections, or 0 */
  uint32_t card;       /* the name of its sampled card, or of its cards if it is a large array, or 0 */
  uint8_t queued;
} Node;

/* A Span is the part of a space that was in use, with the node for each 16 bytes at which one may start. */
typedef struct {
  char *bottom, *top;
  LIST(uint32_t) index; /* stale entries stay, so a node must confirm its address */
} Span;

typedef struct {
  char **handle;
  char *at;
  uint32_t number;
} Newborn;

/* GRAIN_SHIFT gives the bytes of eden that share a birth: a quarter of the usual sampling interval. */
#define GRAIN_SHIFT 10

static LIST(Node) nodes;
static size_t old_nodes;      /* those that come first in nodes, and were old before this collection */
static LIST(char **) handles; /* weak references of the agent's own; node i uses the i-th */
static LIST(Newborn) newborn; /* the samples since the last collection */
static LIST(uint32_t) births; /* by grain of eden */
static LIST(uint32_t) survivors; /* the nodes that leave eden, by address */
/* A thread can add samples and handles while a collection runs. These are how many it began with. */
static size_t located, handles_used;
static Span eden, old;
static char *tracked_top; /* the old generation has nodes up to here */
static uint32_t now, names_given;

static char **slot_of_handle(jweak handle) { return (char **)((uintptr_t)handle & ~(uintptr_t)3); }

static inline int is_in(const Span *span, const char *address) {
  return address >= span->bottom && address < span->top;
}

static void open_span(Span *span, char *bottom, char *top) {
  if (!RESERVE(span->index, (size_t)(top - bottom) / 16 + 1)) abandon(NO_MEMORY);
  span->bottom = bottom;
  span->top = top;
}

static inline Node *find_node(const Span *span, const char *address) {
  if (!is_in(span, address)) return NULL;
  uint32_t i = span->index.items[(address - span->bottom) / 16];
  return i < nodes.count && nodes.items[i].at == address ? &nodes.items[i] : NULL;
}

/* The result is valid until the next node is added. */
static inline Node *add_node(Span *span, char *address, uint32_t born) {
  span->index.items[(address - span->bottom) / 16] = nodes.count;
  PUSH(nodes, ((Node){address, .born = born, .seen = born}));
  return &nodes.items[nodes.count - 1];
}

static inline uint32_t birth_in_eden(const char *address) {
  return births.items[(address - eden.bottom) >> GRAIN_SHIFT];
}

static uint32_t name_of(Node *node) { return node->name ? node->name : (node->name = ++names_given); }

/* Adds the arrays that were too large for eden. What is old before the first collection comes from the
 * class-sharing archive, may be of classes that are not loaded, and gets no nodes. */
static void track_new_old_objects(void) {
  for (char *at = tracked_top ? tracked_top : old.top; at < old.top; at += size_of(at, shape_of(at), old.top - at)) {
    Node *node = add_node(&old, at, 0);
    if (is_large_array(at, shape_of(at))) node->card = name_of(node);
  }
  tracked_top = old.top;
}

static void locate_newborn(void) {
  size_t kept = 0;
  for (size_t i = 0; i < newborn.count; i++) {
    Newborn sample = newborn.items[i];
    sample.at = *sample.handle;
    Node *node = find_node(&old, sample.at);
    if (node) {
      node->born = node->seen = sample.number;
      node->sample = sample.number + 1;
    } else if (is_in(&eden, sample.at)) {
      newborn.items[kept++] = sample;
    }
  }
  newborn.count = located = kept;
}

static void track_before_collection(void) {
  open_span(&eden, *hotspot.eden.bottom, *hotspot.eden.top);
  open_span(&old, *hotspot.old.bottom, *hotspot.old.top);
  track_new_old_objects();
  locate_newborn();
  old_nodes = nodes.count;
  handles_used = old_nodes < handles.count ? old_nodes : handles.count;
  for (size_t i = 0; i < handles_used; i++) *handles.items[i] = nodes.items[i].at;
}

/* Reads where the old objects went, and reports whether any has died or moved. */
static int follow_old_objects(void) {
  int compacted = 0;
  for (size_t i = 0; i < old_nodes; i++) {
    Node *node = &nodes.items[i];
    if (i >= handles_used && compacted) abandon(UNTRACKED);
    node->to = i < handles_used ? *handles.items[i] : node->at;
    compacted |= node->to != node->at;
  }
  return compacted;
}

static int by_address(const void *a, const void *b) { return ((Newborn *)a)->at < ((Newborn *)b)->at ? -1 : 1; }

/* Where one thread's buffer ends and another's begins, the samples on either side are far apart in time. The
 * earlier is taken, since a late birth would pass for proof that its holders were still alive. */
static void date_eden(uint32_t since) {
  qsort(newborn.items, located, sizeof(Newborn), by_address);
  size_t grains = ((eden.top - eden.bottom) >> GRAIN_SHIFT) + 1, grain = 0;
  if (!RESERVE(births, grains)) abandon(NO_MEMORY);
  uint32_t below = since;
  for (size_t i = 0; i < located; i++) {
    Newborn *sample = &newborn.items[i];
    uint32_t born = below < sample->number ? below : sample->number;
    while (grain < (size_t)(sample->at - eden.bottom) >> GRAIN_SHIFT) births.items[grain++] = born;
    add_node(&eden, sample->at, below = sample->number)->sample = sample->number + 1;
  }
  while (grain < grains) births.items[grain++] = below;
  newborn.count -= located;
  memmove(newborn.items, newborn.items + located, newborn.count * sizeof(Newborn));
}

static inline int was_moved(const char *object) { return (AT(uintptr_t, object, 0) & 3) == 3; }

/* Gives each survivor its new address, and reports whether every one is found there. A young collection
 * leaves the address in the header. A full one may not, but it keeps their order, so first is where they start. */
static int place_survivors(char *first) {
  char *top = *hotspot.old.top;
  for (size_t i = 0; i < survivors.count; i++) {
    Node *node = &nodes.items[survivors.items[i]];
    size_t size = size_of(node->at, shape_of(node->at), eden.top - node->at);
    node->to = first ? first : (char *)(AT(uintptr_t, node->at, 0) & ~(uintptr_t)7);
    if (node->to < old.bottom || node->to > top - size || class_of(node->to) != class_of(node->at)) return 0;
    if (first) first += size;
  }
  return 1;
}

/* Returns where the highest of some nodes ends, after the collection. */
static char *end_of_nodes(size_t count) {
  char *last = NULL;
  for (size_t i = 0; i < count; i++) {
    if (nodes.items[i].to > last) last = nodes.items[i].to;
  }
  return last ? last + size_of(last, shape_of(last), *hotspot.old.top - last) : old.bottom;
}

static size_t size_of_survivors(void) {
  size_t size = 0;
  for (size_t i = 0; i < survivors.count; i++) {
    char *at = nodes.items[survivors.items[i]].at;
    size += size_of(at, shape_of(at), eden.top - at);
  }
  return size;
}

/* After a full collection they follow the old objects. Until those have nodes, they are found from the top. */
static void follow_survivors(void) {
  if (place_survivors(NULL)) return;
  char *first = old_nodes ? end_of_nodes(old_nodes) : *hotspot.old.top - size_of_survivors();
  if (!place_survivors(first)) abandon(UNTRACKED);
}

/* Drops the dead nodes, and files the others under their new addresses. */
static void settle_nodes(int full) {
  tracked_top = end_of_nodes(nodes.count);
  open_span(&old, old.bottom, tracked_top);
  size_t kept = full ? 0 : old_nodes;
  for (size_t i = kept; i < nodes.count; i++) {
    Node node = nodes.items[i];
    if (!node.to) continue;
    if (!is_in(&old, node.to)) abandon(UNTRACKED);
    node.at = node.to;
    node.seen = full ? now : node.seen;
    old.index.items[(node.at - old.bottom) / 16] = kept;
    nodes.items[kept++] = node;
  }
  nodes.count = kept;
}
