package mir

import (
	"math"
	"strconv"
	"strings"
)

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
