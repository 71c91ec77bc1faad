package setting

import (
	"math"
	"math/bits"

	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
)

// trait is something that an instruction did in a run, and that an optimizer may take never to happen.
type trait uint16

const (
	variesOnce trait = 1 << iota // after its first run
	variesLater
	rises
	falls
	turns // it both rises and falls
	changesType
	wraps
	traps
	givesTrue
	givesFalse
	meetsItself   // its two operands are equal, under different names
	strangeNumber // it gives NaN, an infinity or -0
	lastTrait     = strangeNumber
)

// behaviour is what a run showed of an instruction.
type behaviour struct {
	runs   int
	traits trait
	latest mir.Const
	object interp.Object
}

func (b *behaviour) note(c mir.Const, object interp.Object) {
	if c.Type == mir.TypeString {
		object = interp.Object{}
	}
	if c.Type == mir.TypeFloat && isStrange(c.Float()) {
		b.traits |= strangeNumber
	}
	if c.Type == mir.TypeBool {
		b.traits |= givesFalse >> c.Bits
	}
	if b.runs > 1 && (c != b.latest || object != b.object) {
		b.noteChange(c)
	}
	b.latest, b.object = c, object
}

func isStrange(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) || x == 0 && math.Signbit(x) }

func (b *behaviour) noteChange(to mir.Const) {
	if b.runs == 2 {
		b.traits |= variesOnce
	} else {
		b.traits = b.traits&^variesOnce | variesLater
	}
	switch {
	case to.Type != b.latest.Type:
		b.traits |= changesType
	case to.Type == mir.TypeInt && to.Bits > b.latest.Bits:
		b.traits |= rises
	case to.Type == mir.TypeInt:
		b.traits |= falls
	}
	if b.traits&(rises|falls) == rises|falls {
		b.traits |= turns
	}
}

// overflows reports whether an operation on two ints has lost a part of its result.
func overflows(operator mir.Operator, a, b, result int64) bool {
	switch operator {
	case mir.Add:
		return (a^result)&(b^result) < 0
	case mir.Sub:
		return (a^b)&(a^result) < 0
	case mir.Mul:
		high, _ := bits.Mul64(uint64(a), uint64(b))
		return int64(high)-a>>63&b-b>>63&a != result>>63
	case mir.Shl:
		return b&63 != b || result>>b != a
	case mir.Shr:
		return b&63 != b
	case mir.Neg:
		return a == math.MinInt64
	default:
		return false
	}
}

func (in *item) noteOperation(call interp.Call) {
	first, last := in.Args[0], in.Args[len(in.Args)-1]
	a, aObject := call.Held(first)
	b, bObject := call.Held(last)
	if first != last && a == b && (aObject == bObject || a.Type == mir.TypeString) {
		in.seen.traits |= meetsItself
	}
	if in.seen.latest.Type == mir.TypeInt && overflows(in.Operator, a.Bits, b.Bits, in.seen.latest.Bits) {
		in.seen.traits |= wraps
	}
}
