// Package bitset is an ordered set of small integers, for free lists that must hand out their
// lowest or highest member quickly.
package bitset

import "math/bits"

// Set holds integers from 0 up to its capacity. A summary bit for each word lets a search skip
// 4,096 absent members at a time.
type Set struct {
	words, summary []uint64
}

// Grow makes room for members below n.
func (s *Set) Grow(n int) {
	s.words = append(s.words, make([]uint64, max(0, (n+63)/64-len(s.words)))...)
	s.summary = append(s.summary, make([]uint64, (len(s.words)+63)/64-len(s.summary))...)
}

// Has reports whether i is a member.
func (s *Set) Has(i int) bool { return s.words[i>>6]&(1<<(i&63)) != 0 }

// Add makes i a member.
func (s *Set) Add(i int) {
	s.words[i>>6] |= 1 << (i & 63)
	s.summary[i>>12] |= 1 << (i >> 6 & 63)
}

// Remove takes i out.
func (s *Set) Remove(i int) {
	if s.words[i>>6] &^= 1 << (i & 63); s.words[i>>6] == 0 {
		s.summary[i>>12] &^= 1 << (i >> 6 & 63)
	}
}

// WordSize is how many neighbours [Set.TakeWord] deals with.
const WordSize = 64

// TakeWord removes i's neighbours, and returns them as a mask that starts at first.
func (s *Set) TakeWord(i int) (first int, members uint64) {
	members, s.words[i>>6] = s.words[i>>6], 0
	s.Remove(i)
	return i &^ 63, members
}

// Next returns the lowest member that is at least i, or -1.
func (s *Set) Next(i int) int {
	if i>>6 >= len(s.words) {
		return -1
	}
	if rest := s.words[i>>6] >> (i & 63); rest != 0 {
		return i + bits.TrailingZeros64(rest)
	}
	for word := i>>6 + 1; word>>6 < len(s.summary); word = word&^63 + 64 {
		if rest := s.summary[word>>6] >> (word & 63); rest != 0 {
			word += bits.TrailingZeros64(rest)
			return word<<6 + bits.TrailingZeros64(s.words[word])
		}
	}
	return -1
}

// Previous returns the highest member that is at most i, or -1.
func (s *Set) Previous(i int) int {
	if i < 0 {
		return -1
	}
	if rest := s.words[i>>6] << (63 - i&63); rest != 0 {
		return i - bits.LeadingZeros64(rest)
	}
	for word := i>>6 - 1; word >= 0; word = word&^63 - 1 {
		if rest := s.summary[word>>6] << (63 - word&63); rest != 0 {
			word -= bits.LeadingZeros64(rest)
			return word<<6 + 63 - bits.LeadingZeros64(s.words[word])
		}
	}
	return -1
}
