package interp

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// value is any value of a running program. The zero value is null.
type value struct {
	typ  mir.Type
	bits int64 // a bool, an int, or the bits of a float
	*object
}

// object holds a string, array, map or user box.
type object struct {
	text     string           // a string, or a box's name
	items    []value          // an array's elements
	entries  map[string]value // a map's entries, or a box's fields
	census   int32            // the last census that counted it
	printing bool             // its text is being written
}

var null value

func intValue(n int64) value { return value{typ: mir.TypeInt, bits: n} }

func countValue(n int) value { return intValue(int64(n)) }

func floatValue(x float64) value { return value{typ: mir.TypeFloat, bits: int64(math.Float64bits(x))} }

func boolValue(b bool) value {
	if b {
		return value{typ: mir.TypeBool, bits: 1}
	}
	return value{typ: mir.TypeBool}
}

func (v value) float() float64 { return math.Float64frombits(uint64(v.bits)) }

// newString joins parts into a string.
func (m *machine) newString(parts ...string) value {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	m.allocate(objectBytes + size)
	return value{typ: mir.TypeString, object: &object{text: strings.Join(parts, "")}}
}

func (m *machine) newArray(items []value) value {
	m.allocate(objectBytes + len(items)*valueBytes)
	return value{typ: mir.TypeArray, object: &object{items: items}}
}

// store sets a map's entry or a box's field.
func (m *machine) store(o *object, key string, v value) {
	if o.entries == nil {
		o.entries = map[string]value{}
	}
	before := len(o.entries)
	if o.entries[key] = v; len(o.entries) > before {
		m.allocate(entryBytes + len(key))
	}
}

// is reports whether v has the type that a typeop names.
func (v value) is(typeName string) bool {
	return v.typ == mir.TargetType(typeName) && (v.typ != mir.TypeBox || mir.BoxStem(v.text) == mir.BoxStem(typeName))
}

func (v value) asConst() mir.Const {
	c := mir.Const{Type: v.typ, Bits: v.bits}
	if v.object != nil {
		c.Text = v.text
	}
	return c
}

// export copies a returned value out of the machine.
func export(root value) outcome.Value {
	copies := map[*object]*outcome.Contents{}
	var pending []value
	copyOf := func(v value) outcome.Value {
		if v.typ >= mir.TypeArray && copies[v.object] == nil {
			copies[v.object] = &outcome.Contents{}
			pending = append(pending, v)
		}
		return outcome.Value{Const: v.asConst(), Contents: copies[v.object]}
	}
	result := copyOf(root)
	for len(pending) > 0 {
		v := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		contents := copies[v.object]
		for _, item := range v.items {
			contents.Items = append(contents.Items, copyOf(item))
		}
		for _, key := range slices.Sorted(maps.Keys(v.entries)) {
			if item := v.entries[key]; v.typ == mir.TypeMap || item.typ != mir.TypeNull {
				contents.Keys, contents.Items = append(contents.Keys, key), append(contents.Items, copyOf(item))
			}
		}
	}
	return result
}
