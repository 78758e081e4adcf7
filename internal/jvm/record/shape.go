package record

import (
	"strings"

	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
	"github.com/regionsim/regionsim/units"
)

// shape is what a replay needs to know of an object to work out its size under another layout.
type shape struct {
	slots int32
	// array is 1 for an array, as in the file.
	array uint8
	// padding is the bytes that only round the object's size up.
	padding uint8
}

// class counts the reference slots and the primitive bytes of an instance, or of one element of an array.
type class struct {
	slots, bytes int64
	isArray      bool
}

var elementBytes = map[byte]int64{'Z': 1, 'B': 1, 'C': 2, 'S': 2, 'I': 4, 'F': 4, 'J': 8, 'D': 8}

// arrayClass returns the class that a JVM signature starts with, if it is an array's. The agent reports
// the fields of any other.
func arrayClass(signature string) class {
	element, isArray := strings.CutPrefix(signature, "[")
	if !isArray || element == "" {
		return class{}
	}
	if bytes, primitive := elementBytes[element[0]]; primitive {
		return class{bytes: bytes, isArray: true}
	}
	return class{slots: 1, isArray: true}
}

// shape returns the shape of an object of the class. The length counts only for an array.
func (c class) shape(size units.Bytes, length int64, jvm ownJVM) shape {
	layout := jvm.recordedLayout()
	s, header := shape{}, layout.Header()
	if c.isArray {
		s.array, header = 1, layout.ArrayHeader(ergonomics.NearestJDK(jvm.JDK))
		c.slots, c.bytes = c.slots*length, c.bytes*length
	}
	s.slots = int32(c.slots)
	// More room than rounding explains holds what the JVM adds to some classes, such as a Class's static fields.
	unused := size - header - units.Bytes(c.bytes) - units.Bytes(c.slots)*layout.Reference()
	if unused > 0 && unused < layout.Alignment {
		s.padding = uint8(unused)
	}
	return s
}
