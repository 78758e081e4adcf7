package yamltree

import (
	"regexp"
	"strconv"
	"strings"
)

// maxInline is the widest that a nested collection may be and still go on one line.
const maxInline = 80

// Format writes a mapping as a document, with short nested collections on one line.
func Format(root *Node) string {
	var out strings.Builder
	for _, entry := range root.Entries {
		writeEntry(&out, "", entry)
	}
	return out.String()
}

// Inline writes any node on one line.
func Inline(n *Node) string {
	var parts []string
	switch n.Kind {
	case Scalar:
		return quote(n.Text)
	case List:
		for _, item := range n.Items {
			parts = append(parts, Inline(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case Mapping:
		for _, entry := range n.Entries {
			parts = append(parts, entry.Key+": "+Inline(entry.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return "null"
}

// oneLine reports whether a value is short, and holds no list of collections, whose items read
// better one to a line.
func oneLine(n *Node) bool {
	return n.Kind == Scalar || !listsCollections(n) && len(Inline(n)) <= maxInline
}

func listsCollections(n *Node) bool {
	for _, entry := range n.Entries {
		if listsCollections(entry.Value) {
			return true
		}
	}
	return len(n.Items) > 0 && n.Items[0].Kind != Scalar
}

func writeEntry(out *strings.Builder, indent string, entry Entry) {
	out.WriteString(entry.Key + ":")
	if oneLine(entry.Value) {
		out.WriteString(" " + Inline(entry.Value) + "\n")
		return
	}
	out.WriteString("\n" + indent + "  ")
	writeBlock(out, indent+"  ", entry.Value)
}

// writeBlock writes a collection whose first line is indented already.
func writeBlock(out *strings.Builder, indent string, n *Node) {
	next := ""
	for _, entry := range n.Entries {
		out.WriteString(next)
		writeEntry(out, indent, entry)
		next = indent
	}
	for _, item := range n.Items {
		out.WriteString(next + "- ")
		if len(item.Entries) != 1 && oneLine(item) {
			out.WriteString(Inline(item) + "\n")
		} else {
			writeBlock(out, indent+"  ", item)
		}
		next = indent
	}
}

var plain = regexp.MustCompile(`^(-?[0-9]|[\pL./_])([\pL0-9 ./_()+;'-]*[\pL0-9./_)])?$`)

func quote(text string) string {
	if plain.MatchString(text) && !strings.EqualFold(text, "null") && !strings.Contains(text, "...") &&
		!strings.Contains(text, " -") && !strings.Contains(text, " '") {
		return text
	}
	return strconv.Quote(text)
}
