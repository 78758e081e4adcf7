/* The pointers that dirty cards. One to a much younger object was written when that was born, or later. One to
 * a somewhat older object counts when survivor space overflows: the target was copied early, and its holder is
 * promoted.
 *
 * A pause pays for cards, and not for writes, so it is cards that are sampled. Objects share a card if they did
 * when they left eden. Checkpoints pack them closer later, but a real old generation keeps its holes for long.
 * The cards of a large array are sampled one by one.
 */

/* CARD_RATE is the cards that a sampled one stands for, as in package holders. */
#define CARD_RATE 16

/* MOST_MOMENTS is the age, in units of same_time, from which a target is taken to be old before its holder is. */
#define MOST_MOMENTS 128

/* Returns a random name for a card, or 0 if it is not sampled. */
static uint32_t sampled_card(uint64_t group, size_t offset) {
  uint64_t hash = mix(mix(group + 1, offset / CARD_SIZE), 0);
  return hash % CARD_RATE ? 0 : hash >> 32;
}

static void choose_card(Node *node) {
  const Shape *shape = shape_of(node->to);
  if (!has_references(shape)) return;
  if (is_large_array(node->to, shape)) {
    node->card = name_of(node);
  } else {
    node->card = sampled_card((uint64_t)now << 32, node->to - old.bottom);
  }
}

static void put_survivors(void) {
  put_number(SURVIVORS);
  put_number(now);
  for (size_t i = 0; i < survivors.count; i++) {
    Node *node = &nodes.items[survivors.items[i]];
    choose_card(node);
    if (node->sample) put_number(node->sample);
  }
  put_number(0);
}

/* Each pointer is told once, by the first collection that finds both ends. */
static int may_dirty_card(uint32_t holder_born, uint32_t target_born) {
  if (target_born >= holder_born) return target_born >= last_collection && target_born - holder_born >= same_time;
  uint32_t age = holder_born - target_born;
  return holder_born >= last_collection && age >= same_time && age < MOST_MOMENTS * same_time;
}

static void put_writes_in(Slots slots, uint32_t card, uint32_t born) {
  for (char *address; card && (address = next_target(&slots));) {
    Node *target = find_node(&old, address);
    if (!target || !may_dirty_card(born, target->born)) continue;
    put_number(WRITE);
    put_number(card);
    put_number(born);
    put_number(target->born);
  }
}

static void put_writes_from(const Node *holder) {
  const Shape *shape = shape_of(holder->at);
  size_of(holder->at, shape, old.top - holder->at);
  Slots all = slots_of(holder->at, shape);
  if (!is_large_array(holder->at, shape)) {
    put_writes_in(all, holder->card, holder->born);
    return;
  }
  for (const char *start = all.next; start < all.end; start += CARD_SIZE) {
    const char *end = all.end - start > CARD_SIZE ? start + CARD_SIZE : all.end;
    put_writes_in((Slots){holder->at, start, end}, sampled_card(holder->card, start - all.next), holder->born);
  }
}

static void put_writes(void) {
  for (size_t i = 0; i < nodes.count; i++) {
    if (nodes.items[i].card) put_writes_from(&nodes.items[i]);
  }
}
