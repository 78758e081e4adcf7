package jvmflags

import (
	"slices"

	"github.com/regionsim/regionsim/scenario/internal/released"
)

// Revision is how the first release's reading of a flag differs from today's, for a key that both
// have. A stored sweep is known by the first. The zero value is no difference.
type Revision struct {
	// Added means that the release did not set the key. Otherwise it gave it the value Was.
	Added bool
	Was   string
}

// Translate reads a command line, which may have the launcher and the program in it.
func Translate(commandLine string, context Context) (Translation, error) {
	today, err := translate(commandLine, context)
	if err != nil {
		return today, err
	}
	then, err := translate(commandLine, context.withoutLaterKeys())
	if err != nil { // so no sweep of that release had this line
		return today, nil //nolint:nilerr // the line is good today
	}
	for i, setting := range today.Settings {
		switch at := slices.IndexFunc(then.Settings, func(s Setting) bool { return s.Key == setting.Key }); {
		case at < 0:
			today.Settings[i].Revision.Added = released.HasKey(setting.Key)
		case then.Settings[at].Value != setting.Value:
			today.Settings[i].Revision.Was = then.Settings[at].Value
		}
	}
	today.Dropped = slices.DeleteFunc(then.Settings, func(old Setting) bool {
		return slices.ContainsFunc(today.Settings, func(s Setting) bool { return s.Key == old.Key })
	})
	return today, nil
}

// withoutLaterKeys returns a context in which only the first release's keys can be read or set, so
// that a rule which depends on a later one falls back to what it was.
func (c Context) withoutLaterKeys() Context {
	get := c.Get
	c.asReleased = true
	c.Get = func(key string) (string, error) {
		if !released.HasKey(key) {
			return "", nil
		}
		return get(key)
	}
	return c
}

// ignores reports whether the flag in hand must leave a key alone.
func (t *translator) ignores(key string) bool {
	return t.context.asReleased && !released.Sets(t.flag, key)
}
