/* The pointers of the dead. An object keeps them until it is collected, and a collector that takes it for
 * alive keeps its targets too. That can matter only if it is much older than something that it leads to. So the
 * walk starts from the old objects that have died, from any other that points far ahead in time, and from
 * some of the samples, which find the chains that get there in many small steps.
 */

/* same_time is the samples within which two births count as one moment. Package holders chooses it. */
static uint32_t same_time;

/* One dead sample in CHAIN_PROBES starts a walk. With more, chains would be found sooner after their start, and
 * the graph would have more of the passing garbage. */
#define CHAIN_PROBES 4

static LIST(char) old_copy; /* the old generation before a checkpoint, whose compaction overwrites the dead */
static LIST(uint32_t) queue;
static LIST(uint32_t) targets;
static uint32_t last_collection; /* the value of now then */

static void copy_old_generation(void) {
  size_t size = old.top - old.bottom;
  if (!RESERVE(old_copy, size)) abandon(NO_MEMORY);
  memcpy(old_copy.items, old.bottom, old_copy.count = size);
}

static inline void enqueue(Node *node) {
  if (node->queued) return;
  node->queued = 1;
  PUSH(queue, node - nodes.items);
}

static inline Node *eden_node(char *address) {
  Node *node = find_node(&eden, address);
  return node ? node : add_node(&eden, address, birth_in_eden(address));
}

static inline int points_far_ahead(const char *object, const Shape *shape) {
  uint32_t far = birth_in_eden(object) + same_time;
  Slots slots = slots_of(object, shape);
  for (char *target; (target = next_target(&slots));) {
    if (is_in(&eden, target) && birth_in_eden(target) > far) return 1;
  }
  return 0;
}

static void scan_eden(void) {
  survivors.count = queue.count = 0;
  for (char *at = eden.bottom; at < eden.top;) {
    const Shape *shape = shape_of(at);
    size_t size = size_of(at, shape, eden.top - at);
    if (was_moved(at)) {
      Node *node = eden_node(at);
      PUSH(survivors, node - nodes.items);
    } else if (has_references(shape) && points_far_ahead(at, shape)) {
      enqueue(eden_node(at));
    }
    at += size;
  }
}

/* Returns the node of a target if the graph needs the pointer to it. It needs none to an unsampled object that
 * leads nowhere, nor to one that was alive at the last collection, is still, and is surely older than its holder.
 * Neighbours' births are estimates, which may be in the wrong order. */
static inline Node *target_of(char *address, uint32_t holder_born, uint32_t *born) {
  Node *node = find_node(is_in(&eden, address) ? &eden : &old, address);
  if (node) {
    *born = node->born;
    return node->to && node->born < last_collection && node->born + same_time < holder_born ? NULL : node;
  }
  if (!is_in(&eden, address)) return NULL;
  *born = birth_in_eden(address);
  return has_references(shape_of(address)) ? add_node(&eden, address, *born) : NULL;
}

/* Lists the targets of a dead object, and returns when it was last known to be alive: at a checkpoint, or when
 * its youngest target was born. */
static uint32_t list_targets(const char *object, Node holder) {
  uint32_t last = holder.seen;
  const Shape *shape = shape_of(object);
  size_of(object, shape, is_in(&eden, object) ? eden.top - object : old.top - holder.at);
  Slots slots = slots_of(object, shape);
  for (char *address; (address = next_target(&slots));) {
    uint32_t born = 0;
    Node *target = target_of(address, holder.born, &born);
    if (born > last) last = born;
    if (!target) continue;
    PUSH(targets, target - nodes.items);
    enqueue(target);
  }
  return last;
}

/* An object goes by its node's number, which holds for this collection only. A live one has no targets. */
static void put_object(uint32_t number) {
  Node node = nodes.items[number];
  int legible = !node.to && (number >= old_nodes || old_copy.count);
  const char *object = number < old_nodes ? old_copy.items + (node.at - old.bottom) : node.at;
  targets.count = 0;
  uint32_t last = legible ? list_targets(object, node) : node.seen;
  if (node.to) node.name = name_of(&nodes.items[number]);
  nodes.items[number].queued = !node.to; /* a live one may be queued again in a later collection */
  if (!targets.count && !node.sample && !node.name) return;

  put_number(OBJECT);
  put_number(number);
  put_number(node.born);
  put_number(node.to ? 0 : last - node.born + 1);
  put_number(node.sample);
  put_number(node.name);
  put_number(legible ? shape_of(object)->number : 0);
  put_number(targets.count);
  for (size_t i = 0; i < targets.count; i++) put_number(targets.items[i]);
}

static void put_dead_objects(void) {
  for (size_t i = 0; i < nodes.count; i++) {
    Node *node = &nodes.items[i];
    int is_probe = node->sample && node->sample % CHAIN_PROBES == 0;
    if (!node->to && (i < old_nodes || is_probe)) enqueue(node);
  }
  for (size_t i = 0; i < queue.count; i++) {
    if (!nodes.items[queue.items[i]].to) put_object(queue.items[i]);
  }
  for (size_t i = 0; i < queue.count; i++) {
    if (nodes.items[queue.items[i]].to) put_object(queue.items[i]);
  }
}
