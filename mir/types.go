package mir

import (
	"cmp"
	"iter"
	"math"
	"math/bits"
	"strings"
)

// Type is the type of a value at run time.
type Type uint8

// The types.
const (
	TypeNull Type = iota
	TypeBool
	TypeInt
	TypeFloat
	TypeString
	TypeArray
	TypeMap
	TypeBox  // a user box, a variant or a ConsoleBox
	TypeWeak // a weak reference

	NumTypes = int(TypeWeak) + 1
)

func (t Type) String() string {
	return [NumTypes]string{"null", "bool", "int", "float", "string", "array", "map", "box", "weak reference"}[t]
}

// TypeSet is a set of types.
type TypeSet uint16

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
	Weaks

	Numbers     = Ints | Floats
	Scalars     = Nulls | Bools | Numbers | Strings // what a constant can be
	Collections = Arrays | Maps
	References  = Collections | Boxes
	AnyType     = TypeSet(1<<NumTypes - 1)
)

// Set returns the set that holds only t.
func (t Type) Set() TypeSet { return 1 << t }

// Has reports whether s holds any type of other.
func (s TypeSet) Has(other TypeSet) bool { return s&other != 0 }

// Within reports whether s holds some type, and none outside other.
func (s TypeSet) Within(other TypeSet) bool { return s != 0 && s&^other == 0 }

// Each yields the types in s.
func (s TypeSet) Each() iter.Seq[Type] {
	return func(yield func(Type) bool) {
		for rest := s & AnyType; rest != 0; rest &= rest - 1 {
			if !yield(Type(bits.TrailingZeros16(uint16(rest)))) {
				return
			}
		}
	}
}

// Only returns the type in s, if there is exactly one.
func (s TypeSet) Only() (Type, bool) {
	return Type(bits.TrailingZeros16(uint16(s))), bits.OnesCount16(uint16(s)) == 1
}

func (s TypeSet) String() string {
	if s == AnyType {
		return "anything"
	}
	var names []string
	for t := range s.Each() {
		names = append(names, t.String())
	}
	return cmp.Or(strings.Join(names, " or "), "nothing")
}

// Target returns the types that pass a check or cast for that name. Where that
// is Boxes alone, only the boxes of that very name pass.
func Target(name string) TypeSet {
	if name == MapBox {
		return Maps
	}
	switch strings.ToLower(name) {
	case "void", "null", "voidbox", "nullbox":
		return Nulls
	case "bool", "boolean", "boolbox":
		return Bools
	case "integer", "int", "i64", "integerbox":
		return Ints
	case "float", "f64", "floatbox":
		return Floats
	case "string", "str", "stringbox":
		return Strings
	case "array", "arraybox":
		return Arrays
	case "weakref":
		return Weaks
	case "unknown":
		return AnyType
	}
	return Boxes
}

// IntType is one of Hakorune's exact integer types, such as u8.
type IntType struct {
	Bits   int
	Signed bool
}

var intTypes = map[string]IntType{
	"i8": {8, true}, "i16": {16, true}, "i32": {32, true}, "i64": {64, true}, "isize": {64, true},
	"u8": {8, false}, "u16": {16, false}, "u32": {32, false}, "u64": {64, false}, "usize": {64, false},
}

// IntTypeNamed returns the exact integer type of that name, if there is one.
func IntTypeNamed(name string) (IntType, bool) {
	t, ok := intTypes[name]
	return t, ok
}

// Min is the least int of the type.
func (t IntType) Min() int64 {
	if t.Signed {
		return -1 << (t.Bits - 1)
	}
	return 0
}

// Max is the greatest int of the type. A u64 has greater values, which no int holds.
func (t IntType) Max() int64 {
	switch {
	case t.Bits == 64:
		return math.MaxInt64
	case t.Signed:
		return 1<<(t.Bits-1) - 1
	}
	return 1<<t.Bits - 1
}

// Holds reports whether n is in the type's range.
func (t IntType) Holds(n int64) bool { return t.Min() <= n && n <= t.Max() }
