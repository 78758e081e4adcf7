/* The journal, which journal.go reads: 64-bit words, each a value above an 8-bit tag.
 *
 * agent.go compiles the files of this folder as one, with this file first.
 */
#include <errno.h>
#include <jvmti.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum Tag {
  BIRTH,      /* the sample's size; samples are numbered from 0 */
  DEATH,      /* the sample's number */
  CHECKPOINT, /* the microseconds that it took; it closes the deaths before it */
  END,        /* the JVM's own count of allocated bytes, or 0 */
  ORIGIN,     /* the site above the 16 bits of the thread, for the births that follow */
  SITE,       /* the length of the next site's name, which follows in whole words; sites are numbered from 0 */
  SKIPPED,    /* the microseconds lost on a checkpoint that the JVM would not make */
  STATUS,     /* the first word: 0, or the errno with which the recording stopped */
  FIELDS,     /* of the last site's class: its references above the 24 bits of its primitive fields' bytes */
  LENGTH,     /* of the array whose birth follows */
  EXPLICIT,   /* 0; the program called System.gc() */
  CLEARED,    /* the number of a sample that is a weak or soft reference, which the checkpoint cleared */
  GRAPH,      /* the length of the next piece of the graph, which follows in whole words */
};

#define TAG_BITS 8
#define THREAD_BITS 16
#define FIELD_BITS 24

static jvmtiEnv *ti;
static jrawMonitorID lock; /* guards the journal, and every variable whose comment does not say otherwise */
static FILE *journal;      /* NULL once recording has stopped */

static void append(enum Tag tag, jlong value) {
  jlong entry = value << TAG_BITS | tag;
  fwrite(&entry, sizeof entry, 1, journal);
}

static void append_bytes(enum Tag tag, const void *bytes, size_t length) {
  static const char padding[sizeof(jlong)];
  append(tag, length);
  fwrite(bytes, 1, length, journal);
  fwrite(padding, 1, -length % sizeof padding, journal);
}

static void append_text(enum Tag tag, const char *text) { append_bytes(tag, text, strlen(text)); }

/* The program matters more than its recording, so a fault stops only the recording. The first word
 * can still be rewritten when the disk is full. */
static void give_up(int error) {
  (*ti)->SetEventNotificationMode(ti, JVMTI_DISABLE, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, NULL);
  (*ti)->SetEventNotificationMode(ti, JVMTI_DISABLE, JVMTI_EVENT_GARBAGE_COLLECTION_START, NULL);
  (*ti)->SetEventNotificationMode(ti, JVMTI_DISABLE, JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, NULL);
  fflush(journal);
  rewind(journal);
  append(STATUS, error ? error : EIO);
  fclose(journal);
  journal = NULL;
}

static void flush_journal(void) {
  if (fflush(journal) || ferror(journal)) give_up(errno);
}

/* Takes over the empty file that the command made. */
static void open_journal(const char *path) {
  if (!(journal = fopen(path, "r+b"))) return;
  append(STATUS, 0);
  fflush(journal);
}
