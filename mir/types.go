package mir

import (
	"cmp"
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// Type is the type of a value at run time.
type Type uint8

// The types. The last three are references.
const (
	TypeNull Type = iota
	TypeBool
	TypeInt
	TypeFloat
	TypeString
	TypeArray
	TypeMap
	TypeBox // a user box

	NumTypes = int(TypeBox) + 1
)

func (t Type) String() string {
	return [NumTypes]string{"null", "bool", "int", "float", "string", "array", "map", "box"}[t]
}

// TypeSet is a set of types.
type TypeSet uint8

// The sets of one type each, and some unions.
const (
	Nulls TypeSet = 1 << iota
	Bools
	Ints
	Floats
	Strings
	Arrays
	Maps
	Boxes

	Collections = Arrays | Maps
	References  = Collections | Boxes
	AnyType     = ^TypeSet(0)
)

// Set returns the set that holds only t.
func (t Type) Set() TypeSet { return 1 << t }

// Has reports whether s holds any type of other.
func (s TypeSet) Has(other TypeSet) bool { return s&other != 0 }

// Within reports whether s holds some type, and none outside other.
func (s TypeSet) Within(other TypeSet) bool { return s != 0 && s&^other == 0 }

// Only returns the type in s, if there is exactly one.
func (s TypeSet) Only() (Type, bool) {
	return Type(bits.TrailingZeros8(uint8(s))), bits.OnesCount8(uint8(s)) == 1
}

func (s TypeSet) String() string {
	if s == AnyType {
		return "anything"
	}
	var names []string
	for t := range Type(NumTypes) {
		if s.Has(t.Set()) {
			names = append(names, t.String())
		}
	}
	return cmp.Or(strings.Join(names, " or "), "nothing")
}

// The names that newbox gives a meaning to. Any other makes a user box.
const (
	ArrayBox   = "ArrayBox"
	MapBox     = "MapBox"
	StringBox  = "StringBox"  // gives its argument
	IntegerBox = "IntegerBox" // gives its argument
)

// TargetType returns the type that a check or cast names. For TypeBox, it
// matches the user boxes whose name has the same BoxStem.
func TargetType(name string) Type {
	switch BoxStem(name) {
	case "Void":
		return TypeNull
	case "Bool":
		return TypeBool
	case "Integer":
		return TypeInt
	case "Float":
		return TypeFloat
	case "String":
		return TypeString
	case "Array":
		return TypeArray
	case "Map":
		return TypeMap
	}
	return TypeBox
}

// BoxStem is a type's name without its optional Box suffix.
func BoxStem(name string) string { return strings.TrimSuffix(name, "Box") }

// Const is the value of a const instruction. The zero Const is null, and two
// are == when they are the same constant.
type Const struct {
	Type Type
	// Bits is an int, 0 or 1 for a bool, or the bits of a float.
	Bits int64
	// Text is a string's UTF-8.
	Text string
}

// Int returns an int constant.
func Int(n int64) Const { return Const{Type: TypeInt, Bits: n} }

// Bool returns a bool constant.
func Bool(b bool) Const {
	if b {
		return Const{Type: TypeBool, Bits: 1}
	}
	return Const{Type: TypeBool}
}

// Float returns a float constant. JSON can only hold finite ones.
func Float(x float64) Const { return Const{Type: TypeFloat, Bits: int64(math.Float64bits(x))} }

// String returns a string constant.
func String(s string) Const { return Const{Type: TypeString, Text: s} }

// Float returns the value of a float constant.
func (c Const) Float() float64 { return math.Float64frombits(uint64(c.Bits)) }

// String returns the constant as the text form spells it.
func (c Const) String() string {
	switch c.Type {
	case TypeBool:
		return strconv.FormatBool(c.Bits != 0)
	case TypeInt:
		return strconv.FormatInt(c.Bits, 10)
	case TypeFloat:
		text := strconv.FormatFloat(c.Float(), 'g', -1, 64)
		if !strings.ContainsAny(text, ".eIN") {
			text += ".0"
		}
		return text
	case TypeString:
		return strconv.Quote(c.Text)
	default:
		return "null"
	}
}
