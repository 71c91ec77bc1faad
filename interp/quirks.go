package interp

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Quirks is a set of things that a run can do, and that not every tool takes.
// Most are departures of Hakorune's VM, which docs/mir.md lists.
type Quirks uint16

// The quirks.
const (
	StoredNull     Quirks = 1 << iota // a null went into an array or a map
	StoredFloat                       // so did a float
	Identity                          // a reference that has been in one was compared, or a weak one went into one
	WideSearch                        // a string that is not ASCII was searched from a position
	Abort                             // the run ended in a way on which the VM aborts
	BoxText                           // the text of a box was taken
	RoundedEqual                      // an int was compared with the float that it rounds to
	OddArguments                      // a method got extra arguments, or its receiver again
	RepeatedText                      // that receiver was a string or the console
	ReleasedValues                    // release_strong ran
)

// watch is told of each instruction that has run, while the machine is watching.
func (m *machine) watch(fr *frame, in *mir.Instr) {
	if in.Dst != mir.NoValue {
		m.defined(fr, in.Dst)
	}
	if m.Ran != nil {
		m.Ran(in, Call{m.depth, fr.regs})
	}
	if m.NoteQuirks {
		m.profile.Quirks |= m.quirksOf(in, fr.regs)
	}
}

// noteTrap records the quirks of the instruction that trapped, which watch never sees.
func (m *machine) noteTrap(kind outcome.Trap) {
	if m.depth == 0 {
		return
	}
	fr := m.frames[m.depth-1]
	in := fr.function.blocks[fr.label].instrs[fr.index]
	overflows := in.Operator.IsDivision() && fr.regs[in.Args[0]] == intValue(math.MinInt64) && fr.regs[in.Args[1]] == intValue(-1)
	panics := in.Op == mir.OpCall && m.symbols.Callee(in).Extern == mir.ExternNamed("panic")
	if overflows || panics || kind == outcome.TrapDepth {
		m.profile.Quirks |= Abort
	}
}

func (m *machine) quirksOf(in *mir.Instr, regs []value) Quirks {
	switch in.Op {
	case mir.OpCompare:
		return m.comparisonQuirks(regs[in.Args[0]], regs[in.Args[1]])
	case mir.OpBinop:
		return m.textQuirks(in.Args, regs)
	case mir.OpMethod:
		return m.methodQuirks(in, regs)
	case mir.OpCall:
		if m.symbols.Callee(in).Extern != nil {
			return m.textQuirks(in.Args, regs)
		}
	case mir.OpNop:
		if in.Name == mir.ReleaseStrong {
			return ReleasedValues
		}
	default:
	}
	return 0
}

func isObject(v value) bool { return v.typ.Set().Has(mir.References | mir.Weaks) }

func (m *machine) comparisonQuirks(a, b value) Quirks {
	if a.typ == mir.TypeFloat {
		a, b = b, a
	}
	switch {
	case isObject(a) && isObject(b) && (m.stored[a.object] || m.stored[b.object]):
		return Identity
	case a.typ == mir.TypeInt && b.typ == mir.TypeFloat && b.float() == 1<<63 && float64(a.bits) == b.float():
		return RoundedEqual
	}
	return 0
}

func (m *machine) textQuirks(args []mir.Value, regs []value) Quirks {
	for _, arg := range args {
		if regs[arg].typ == mir.TypeBox && !m.symbols.IsConsole(regs[arg].text) {
			return BoxText
		}
	}
	return 0
}

func (m *machine) methodQuirks(in *mir.Instr, regs []value) Quirks {
	receiver, args := regs[in.Args[0]], in.Args[1:]
	if receiver.typ == mir.TypeBox && in.Name == "toString" {
		return m.textQuirks(in.Args, regs)
	}
	rows := mir.Methods(receiver.typ, in.Name)
	if len(rows) == 0 || receiver.typ == mir.TypeBox && !m.symbols.IsConsole(receiver.text) {
		return 0
	}
	var quirks Quirks
	row := rows[len(rows)-1]
	if len(args) > len(row.Params) {
		quirks |= OddArguments
	}
	repeats := len(args) > 0 && regs[args[0]].typ == receiver.typ && regs[args[0]].text == receiver.text
	switch {
	case receiver.typ == mir.TypeString:
		return quirks | stringQuirks(row, receiver.text, len(args), repeats)
	case receiver.typ == mir.TypeBox && repeats:
		return quirks | RepeatedText
	case repeats && len(args) > len(row.Params) && regs[args[0]] == receiver:
		args = args[1:]
	}
	if len(row.Params) == 0 || len(args) < len(row.Params) {
		return quirks
	}
	return quirks | m.elementQuirks(row, regs[args[len(row.Params)-1]])
}

func stringQuirks(row *mir.Builtin, text string, argc int, repeats bool) Quirks {
	isWide := strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
	switch {
	case row.Name() == "substring" && repeats:
		return RepeatedText
	case row.Gives == mir.Ints && argc > 1 && isWide:
		return WideSearch
	}
	return 0
}

// elementQuirks looks at the last argument of a collection's method.
func (m *machine) elementQuirks(row *mir.Builtin, last value) Quirks {
	stores := row.Moves == mir.StoresLast
	switch {
	case stores && last.typ == mir.TypeNull:
		return StoredNull
	case stores && last.typ == mir.TypeFloat:
		return StoredFloat
	case last.typ == mir.TypeWeak, !stores && isObject(last):
		return Identity
	case isObject(last):
		if m.stored == nil {
			m.stored = map[*object]bool{}
		}
		m.stored[last.object] = true
	}
	return 0
}
