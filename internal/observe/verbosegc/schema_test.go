package verbosegc_test

import (
	"encoding/xml"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// demands is what OpenJ9's schema asks of the elements that we write: the attributes that each must
// have, and a pattern for its children in their order.
var demands = map[string]struct{ attributes, children string }{
	"verbosegc":              {"version", `initialized .*`},
	"initialized":            {"id timestamp", `(attribute )*region system vmargs `},
	"attribute":              {"name value", ``},
	"region":                 {"", `(attribute ){0,7}`},
	"system":                 {"", `(attribute )*`},
	"vmargs":                 {"", ``},
	"exclusive-start":        {"id timestamp intervalms", `response-info `},
	"response-info":          {"timems idlems threads lastid", ``},
	"exclusive-end":          {"id timestamp durationms", ``},
	"allocation-taxation":    {"id taxation-threshold timestamp intervalms", ``},
	"af-start":               {"id threadId totalBytesRequested timestamp intervalms", ``},
	"af-end":                 {"id threadId timestamp", ``},
	"allocation-satisfied":   {"id threadId bytesRequested", ``},
	"allocation-unsatisfied": {"id threadId bytesRequested", ``},
	"sys-start":              {"id reason timestamp intervalms", ``},
	"sys-end":                {"id timestamp", ``},
	"cycle-start":            {"id type contextid timestamp intervalms", ``},
	"cycle-continue":         {"id oldtype newtype contextid timestamp", ``},
	"cycle-end":              {"id contextid timestamp", ``},
	"gc-start":               {"id contextid timestamp", `mem-info `},
	"gc-end": {"id contextid durationms usertimems systemtimems stalltimems timestamp activeThreads",
		`mem-info `},
	"mem-info":              {"id free total percent", `(mem )*(arraylet-unknown )?(remembered-set )?`},
	"mem":                   {"type free total percent", ``},
	"arraylet-unknown":      {"objects leaves largest", ``},
	"remembered-set":        {"count", ``},
	"allocation-stats":      {"totalBytes discardedBytes", ``},
	"heap-resize":           {"type space amount count timems reason", ``},
	"concurrent-start":      {"id type contextid timestamp", `concurrent-mark-start `},
	"concurrent-mark-start": {"scanTarget", ``},
	"concurrent-end":        {"id type contextid timestamp", `concurrent-mark-end (gc-op )?`},
	"concurrent-mark-end":   {"bytesScanned reasonForTermination", ``},
	"gc-op": {"id type contextid timestamp", `(|trace-info |compact-info |` +
		`(memory-copied )+memory-cardclean (memory-traced )*(regions )?remembered-set-cleared )(warning )*`},
	"trace-info":             {"objectcount scancount scanbytes", ``},
	"compact-info":           {"", ``},
	"memory-copied":          {"type objects bytes bytesdiscarded", ``},
	"memory-cardclean":       {"objects bytes", ``},
	"memory-traced":          {"type objects bytes", ``},
	"regions":                {"eden other", ``},
	"remembered-set-cleared": {"processed cleared durationms", ``},
	"warning":                {"details", ``},
}

var childPatterns = map[string]*regexp.Regexp{}

func init() {
	for name, demand := range demands {
		childPatterns[name] = regexp.MustCompile(`^(?:` + demand.children + `)$`)
	}
}

type node struct {
	XMLName    xml.Name
	Attributes []xml.Attr `xml:",any,attr"`
	Children   []node     `xml:",any"`
}

// check returns the first way in which an element, or one within it, falls short.
func (n node) check() error {
	name := n.XMLName.Local
	demand, known := demands[name]
	if !known {
		return fmt.Errorf("%s is not known", name)
	}
	for wanted := range strings.FieldsSeq(demand.attributes) {
		if !slices.ContainsFunc(n.Attributes, func(a xml.Attr) bool { return a.Name.Local == wanted }) {
			return fmt.Errorf("%s lacks %s", name, wanted)
		}
	}
	var children strings.Builder
	for _, child := range n.Children {
		children.WriteString(child.XMLName.Local + " ")
		if err := child.check(); err != nil {
			return err
		}
	}
	if !childPatterns[name].MatchString(children.String()) {
		return fmt.Errorf("%s holds %s", name, &children)
	}
	return nil
}
