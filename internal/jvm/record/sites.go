package record

import (
	"strings"
	"unicode"
)

var primitives = map[string]string{
	"Z": "boolean", "B": "byte", "C": "char", "S": "short", "I": "int", "J": "long", "F": "float", "D": "double",
}

// siteName spells what agent/sites.c journals, such as "byte[] at org.h2.mvstore.Page.copy:412".
func siteName(journalled string) string {
	fields := strings.Split(journalled, "\t")
	name := className(fields[0])
	if len(fields) == 4 {
		name += " at " + className(fields[1]) + "." + fields[2]
		if fields[3] != "0" {
			name += ":" + fields[3]
		}
	}
	// The name must stay one cell of one line, whatever saves the file next.
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || strings.ContainsRune(`,;|"`, r) {
			return '_'
		}
		return r
	}, name)
}

// className spells a JVM signature as Java does.
func className(signature string) string {
	element := strings.TrimLeft(signature, "[")
	dimensions := strings.Repeat("[]", len(signature)-len(element))
	if primitive, ok := primitives[element]; ok {
		return primitive + dimensions
	}
	element = strings.TrimSuffix(strings.TrimPrefix(element, "L"), ";")
	element, _, _ = strings.Cut(element, ".0x") // a lambda's address differs from run to run
	return strings.ReplaceAll(element, "/", ".") + dimensions
}
