package report

import (
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func jsonKeys(t reflect.Type) (keys []string) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice:
		return jsonKeys(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "-" &&
				(field.IsExported() || field.Anonymous) {
				keys = append(append(keys, key), jsonKeys(field.Type)...)
			}
		}
	}
	return keys
}

func TestTheManualNamesEveryKey(t *testing.T) {
	named := map[string]bool{"": true} // an embedded struct has no key
	for _, page := range []string{"output.md", "tgc.md"} {
		text, err := os.ReadFile("../../../docs/" + page)
		require.NoError(t, err)
		for _, code := range regexp.MustCompile("`[^`\n]+`").FindAllString(string(text), -1) {
			for _, word := range regexp.MustCompile(`\w+`).FindAllString(code, -1) {
				named[word] = true
			}
		}
	}
	for _, key := range append(jsonKeys(reflect.TypeFor[Summary]()), jsonKeys(reflect.TypeFor[pauseRecord]())...) {
		assert.True(t, named[key], "docs/output.md does not explain %q", key)
	}
}
