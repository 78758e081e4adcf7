package ergonomics

import "github.com/regionsim/regionsim/units"

// Layout is how HotSpot lays out its objects.
type Layout struct {
	// CompressedReferences take four bytes and not eight (UseCompressedOops).
	CompressedReferences bool
	// CompressedClassPointers do the same for the class in each header (UseCompressedClassPointers).
	CompressedClassPointers bool
	// CompactHeaders put the class within the mark word (UseCompactObjectHeaders).
	CompactHeaders bool
	// Alignment is what every object's size is rounded up to (ObjectAlignmentInBytes).
	Alignment units.Bytes
}

// DefaultLayout is that of a heap under 32g with no flags.
func DefaultLayout() Layout {
	return Layout{CompressedReferences: true, CompressedClassPointers: true, Alignment: units.Word}
}

// SharesObjects reports whether the JDK's class-sharing archive has objects in this layout.
func (l Layout) SharesObjects(jdk int) bool {
	return l.CompressedClassPointers && l.Alignment == units.Word && (l.CompressedReferences || jdk > 17)
}

// Reference returns the size of a reference.
func (l Layout) Reference() units.Bytes {
	if l.CompressedReferences {
		return 4
	}
	return 8
}

// Header returns the size of an object's header.
func (l Layout) Header() units.Bytes {
	switch {
	case l.CompactHeaders:
		return 8
	case l.CompressedClassPointers:
		return 12
	}
	return 16
}

// ArrayHeader returns where the elements of a byte array start, after the header and the length.
// Before JDK 25 that is on a word's boundary.
func (l Layout) ArrayHeader(jdk int) units.Bytes {
	if jdk < 25 {
		return (l.Header() + 4).AlignUp(units.Word)
	}
	return l.Header() + 4
}
