package interp

import (
	"math"
	"strings"

	"github.com/prepcheck/prepcheck/mir"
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

func (v value) isNumber() bool { return v.typ == mir.TypeInt || v.typ == mir.TypeFloat }

func (v value) isNaN() bool { return v.typ == mir.TypeFloat && math.IsNaN(v.float()) }

// newObject makes an empty array, map or box.
func (m *machine) newObject(t mir.Type, boxName string) value {
	m.allocate(objectBytes)
	return value{typ: t, object: &object{text: boxName}}
}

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
	o.entries[key] = v
	if len(o.entries) > before {
		m.allocate(entryBytes + len(key))
	}
}

// is reports whether v has the type that the typeop at site names.
func (v value) is(typeName string, site *site) bool {
	site.resolve()
	if site.passing == 0 {
		site.passing = mir.Target(typeName)
	}
	if site.passing == mir.Boxes {
		return v.typ == mir.TypeBox && v.text == typeName
	}
	return site.passing.Has(v.typ.Set())
}

var boxNames = map[mir.Type]string{
	mir.TypeBool: "BoolBox", mir.TypeInt: "IntegerBox", mir.TypeFloat: "FloatBox",
	mir.TypeString: "StringBox", mir.TypeArray: "ArrayBox", mir.TypeMap: "MapBox",
}

// boxName is the name of v's type in Hakorune's runtime.
func (v value) boxName() string {
	if v.typ == mir.TypeBox {
		return v.text
	}
	return boxNames[v.typ]
}

func (v value) asConst() mir.Const {
	switch {
	case v.typ == mir.TypeWeak:
		return mir.Const{Type: mir.TypeWeak}
	case v.object != nil:
		return mir.Const{Type: v.typ, Text: v.text}
	}
	return mir.Const{Type: v.typ, Bits: v.bits}
}

// brief names v in the message of a trap.
func (v value) brief() string {
	if v.object != nil {
		return v.typ.String()
	}
	return v.asConst().String()
}
