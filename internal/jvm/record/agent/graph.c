/* The graph: what the walks found, as the variable-length numbers that package holders reads.
 *
 * A walk runs inside a collection, where it can take no lock that a program's thread may hold, and make no
 * JNI call. So it writes to memory, and the next sample moves that to the journal.
 */
#include <setjmp.h>
#include <stdatomic.h>

enum Entry {
  CLASS,     /* a name; classes are numbered from 0 */
  OBJECT,    /* see put_object */
  SURVIVORS, /* the latest sample; those that have just left eden alive, each plus one, and then 0 */
  WRITE,     /* a card's name, the birth of an object on it, and the birth of an object that it refers to */
  WALKED,    /* it ends a collection's entries */
  ABANDONED  /* a Mishap; it takes the place of a collection's entries, and is the last */
};

enum Mishap { UNREADABLE = 1, NO_MEMORY, UNKNOWN_JVM, UNTRACKED };

static jmp_buf walk_exit;

static _Noreturn void abandon(enum Mishap mishap) { longjmp(walk_exit, mishap); }

static void *needed(void *memory) {
  if (!memory) abandon(NO_MEMORY);
  return memory;
}

#define LIST(type) struct { type *items; size_t count, capacity; }

/* RESERVE makes room for so many items in all, and reports whether it could. */
#define RESERVE(list, wanted) \
  ((wanted) <= (list).capacity || grow((void **)&(list).items, &(list).capacity, wanted, sizeof *(list).items))

#define PUSH(list, item) \
  (RESERVE(list, (list).count + 1) ? (void)((list).items[(list).count++] = (item)) : abandon(NO_MEMORY))

static int grow(void **items, size_t *capacity, size_t wanted, size_t size) {
  wanted += wanted / 2 + 1024;
  void *grown = realloc(*items, wanted * size);
  if (!grown) return 0;
  *items = grown;
  *capacity = wanted;
  return 1;
}

static LIST(uint8_t) graph;

/* MISHAP_ROOM is kept free, so that a want of memory can still be told. */
#define MISHAP_ROOM 16

static inline void put_number(uint64_t number) {
  if (!RESERVE(graph, graph.count + 10 + MISHAP_ROOM)) abandon(NO_MEMORY);
  for (; number >= 0x80; number >>= 7) graph.items[graph.count++] = number | 0x80;
  graph.items[graph.count++] = number;
}

static void put_text(const char *text, size_t length) {
  put_number(length);
  for (size_t i = 0; i < length; i++) put_number((uint8_t)text[i]);
}

/* The walk's lock. A program's thread that is in the agent runs on through a collection, so it must hold
 * this one only where it makes no call into the JVM, which would wait for the collection's end. */
static atomic_flag walk_lock = ATOMIC_FLAG_INIT;

static void lock_walk(void) {
  while (atomic_flag_test_and_set_explicit(&walk_lock, memory_order_acquire)) continue;
}

static void unlock_walk(void) { atomic_flag_clear_explicit(&walk_lock, memory_order_release); }
