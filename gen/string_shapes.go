package gen

import (
	"strings"

	"github.com/prepcheck/prepcheck/internal/program/profile"
	"github.com/prepcheck/prepcheck/mir"
)

// These policies build the chains of substring and + that Hakorune's optimizer fuses, and call what it fuses them to.

// shortText returns a string within reach of the generator's positions, some of which may split a character.
func (f *function) shortText() mir.Value {
	return f.hidden(mir.String(oneOf(f, "abcd", "abcd", "xy", "", "aéb", "日本")))
}

func (f *function) substringShapes() {
	s, from, to := f.shortText(), f.position(), f.position()
	cut := func(v, from, to mir.Value) mir.Value { return f.Method("substring", v, from, to) }
	middle := oneOf(f, f.str("--"), f.str(""), f.intLeaf())
	for range 2 {
		switch f.Intn(6) {
		case 0: // the length is not to - from, where either is clamped
			f.Print(f.length(cut(s, from, to)))
		case 1: // the halves make the whole only if they meet
			left, right := cut(s, f.Int(0), from), cut(s, oneOf(f, from, from, to), f.length(s))
			f.Print(f.Apply(mir.Add, f.length(left), f.length(right)))
		case 2: // an insertion
			left, right := cut(s, f.Int(0), from), cut(s, oneOf(f, from, from, to), f.length(s))
			f.Print(f.Apply(mir.Add, f.Apply(mir.Add, left, middle), right))
		case 3:
			f.Print(cut(f.Apply(mir.Add, f.Apply(mir.Add, s, middle), s), from, f.with(mir.Add, to, 3)))
		case 4: // the inner end still bounds the outer
			f.Print(cut(cut(s, from, to), f.position(), f.position()))
		default: // two ints are added before they are joined
			f.Print(f.length(f.Apply(mir.Add, f.Apply(mir.Add, from, middle), s)))
		}
	}
}

// externsWhere lists the externs of which keep holds.
func externsWhere(keep func(*mir.Builtin) bool) []*mir.Builtin {
	var kept []*mir.Builtin
	for i := range mir.Externs {
		if keep(&mir.Externs[i]) {
			kept = append(kept, &mir.Externs[i])
		}
	}
	return kept
}

func isStringHelper(row *mir.Builtin) bool { return strings.HasPrefix(row.Name(), "nyash.string.") }

var (
	stringHelpers   = externsWhere(isStringHelper)
	vmStringHelpers = externsWhere(func(row *mir.Builtin) bool { return isStringHelper(row) && profile.OfExtern(row) == 0 })
)

func (f *function) stringHelperCall() {
	rows := vmStringHelpers
	if f.has(NativeHelpers) && f.chance(70) {
		rows = stringHelpers
	}
	row := oneOf(f, rows...)
	args := make([]mir.Value, len(row.Params))
	for i, types := range row.Params {
		// The parameters after the first of a helper that gives a length are positions, though any value is taken.
		wantsInt := types == mir.Ints || types == mir.AnyType && (row.Gives == mir.Ints && i > 0 || f.chance(25))
		if wantsInt {
			args[i] = f.position()
		} else {
			args[i] = f.shortText()
		}
	}
	f.Print(f.Extern(oneOf(f, row.Names...), args...))
}
