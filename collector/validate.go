package collector

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// A name becomes a key, a column and a value in lists, so it has no dot, comma or space.
var (
	validName = regexp.MustCompile(`^[a-zA-Z][\w-]*$`)
	validFlag = regexp.MustCompile(`^(-XX:\+?\w+|-Xgc:\w+|-X[a-z]+)$`)
	validPick = regexp.MustCompile(`^(|-XX:\+\w+|-Xgcpolicy:\w+)$`)
)

func checkName(name string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("the name %.40q must start with a letter, and have only letters, digits, - and _", name)
	}
	return nil
}

// Validate returns the first mistake in a definition.
func (d Definition) Validate() error {
	if err := d.validate(); err != nil {
		return fmt.Errorf("collector %.40q: %w", d.Name, err)
	}
	return nil
}

func (d Definition) validate() error {
	switch {
	case d.recipe.build == nil:
		return errors.New("make it with collector.Define, from two functions that are not nil")
	case len(d.Kinds) == 0:
		return errors.New("list its kinds of pause in Kinds")
	case !validPick.MatchString(d.JVM.Flag):
		return fmt.Errorf("the flag %q is not like -XX:+UseG1GC or -Xgcpolicy:balanced", d.JVM.Flag)
	}
	if err := checkName(d.Name); err != nil {
		return err
	}
	for i, kind := range d.PauseKinds() {
		if err := checkName(string(kind)); err != nil {
			return err
		}
		if slices.Index(d.PauseKinds(), kind) < i {
			return fmt.Errorf("the kind %s is listed twice", kind)
		}
	}
	if err := checkSettings(d.Settings, d.NewConfig()); err != nil {
		return err
	}
	for _, slot := range d.Slots {
		if err := slot.validate(d.NewConfig()); err != nil {
			return fmt.Errorf("slot %.40q: %w", slot.Key, err)
		}
	}
	return nil
}

func (s Slot) validate(config any) error {
	if s.field == nil || !s.field(config).IsValid() {
		return fmt.Errorf("make it with collector.DefineSlot, for a field of %T", config)
	}
	if fieldAt(reflect.ValueOf(config), s.Key).IsValid() {
		return errors.New(`a field has the same key; tag the policy's field yaml:"-"`)
	}
	for _, policy := range s.Policies {
		if err := s.Check(policy); err != nil {
			return err
		}
	}
	return checkName(s.Key)
}

// Check returns an error if a policy has a mistake in it, or does not fit the slot.
func (s Slot) Check(policy Policy) error {
	if err := s.check(policy); err != nil {
		return fmt.Errorf("policy %.40q: %w", policy.Name, err)
	}
	return nil
}

func (s Slot) check(policy Policy) error {
	if policy.recipe.build == nil {
		return errors.New("make it with collector.DefinePolicy, from two functions that are not nil")
	}
	if !policy.makes.AssignableTo(s.takes) {
		return fmt.Errorf("it makes a %v, but %s takes a %v", policy.makes, s.Key, s.takes)
	}
	config := policy.NewConfig()
	if err := checkSettings(policy.Settings, config); err != nil {
		return err
	}
	if reflect.TypeOf(config).Elem().NumField() == 0 {
		return nil // its name is only a value, and any text will do for that
	}
	return checkName(policy.Name)
}

func checkSettings(settings []Setting, config any) error {
	t := reflect.TypeOf(config).Elem()
	if t.Kind() != reflect.Struct {
		return fmt.Errorf("its config must be a struct, not %v; struct{} is for no settings", t)
	}
	if err := checkFields(t, 0); err != nil {
		return err
	}
	for _, s := range settings {
		field := fieldAt(reflect.ValueOf(config), s.Key)
		if !field.IsValid() || s.Key == "" {
			return fmt.Errorf("no field of %v has the yaml tag of the setting %q", t, s.Key)
		}
		if s.Range != (Range{}) && !isNumber(field) {
			return fmt.Errorf("the setting %s has a range, but is not a number", s.Key)
		}
		for _, flag := range s.Flags {
			if !validFlag.MatchString(flag.Name) {
				return fmt.Errorf("the flag %q is not like -XX:Name, -XX:+Name, -Xgc:name or -Xmn", flag.Name)
			}
		}
	}
	return nil
}

// maxDepth is deeper than any config goes, unless its type contains itself.
const maxDepth = 16

// checkFields refuses a tagged field that no text in a scenario could set.
func checkFields(t reflect.Type, depth int) error {
	switch kind := t.Kind(); {
	case depth > maxDepth:
		return errors.New("the type contains itself")
	case kind == reflect.Pointer || kind == reflect.Slice:
		return checkFields(t.Elem(), depth+1)
	case kind == reflect.Bool || kind == reflect.String || isNumber(reflect.Zero(t)):
		return nil
	case kind != reflect.Struct:
		return fmt.Errorf(`a scenario cannot spell a %v; tag it yaml:"-"`, t)
	}
	for field := range t.Fields() {
		tag := field.Tag.Get("yaml")
		if tag == "" || strings.HasPrefix(tag, "-") {
			continue
		}
		if !field.IsExported() {
			return fmt.Errorf("the field %s has a yaml tag, but is not exported", field.Name)
		}
		if err := checkFields(field.Type, depth+1); err != nil {
			return fmt.Errorf("%s: %w", field.Name, err)
		}
	}
	return nil
}
