package prove

import (
	"cmp"

	"github.com/prepcheck/prepcheck/internal/evidence/prove/smt"
	"github.com/prepcheck/prepcheck/internal/evidence/prove/term"
	"github.com/prepcheck/prepcheck/mir"
)

// wishFor asks again after a model that did not replay, with one more wish each time, until they cannot all be met.
func (a *attempt) wishFor(script *smt.Script, wishes ...func(*smt.Script)) {
	for _, wish := range wishes {
		size := script.Size()
		wish(script)
		if script.Size() == size {
			continue
		}
		if a.ask(script) != smt.Satisfiable {
			return
		}
		a.replay(script)
	}
}

// preferInts asks for no string or float where an int may stand, as the solver knows ints exactly.
func (a *attempt) preferInts(script *smt.Script) {
	size := script.Size()
	for _, t := range script.Terms {
		if t.Op == term.Var && t.Types.Has(mir.Ints) && t.Types.Has(mir.Strings|mir.Floats) {
			script.Assert(a.Is(t, mir.Strings|mir.Floats).Not())
		}
	}
	if script.Size() > size {
		a.preferPlain(script)
	}
}

// What a plain input stays within.
const (
	plainLength = 6
	plainText   = 24
)

// preferPlain adds to a script that its model be one that an input can be made of.
func (a *attempt) preferPlain(script *smt.Script) {
	for _, t := range script.Terms {
		switch {
		case t.Op == term.Var:
			script.PreferOld(t)
		case t.Op == term.Load && t.Args[0].Op == term.Memory:
			script.PreferOld(t)
			types, _ := term.Allowed(a.facts, t.Region(), t.Args[1], t.Args[2])
			script.Assert(a.Is(t, cmp.Or(types, term.Values)))
			if t.Region() == term.Lengths || t.Region() == term.Sizes {
				script.Assert(a.Between(a.As(t, mir.Ints), term.Range{Max: plainLength}))
			}
		case t.Func == term.ContainsItself:
			script.Assert(a.IsTrue(t).Not())
		case t.Func == term.ByteCount:
			script.Assert(a.Between(t, term.Range{Max: plainText}))
		}
	}
}

// preferTelling asks for strings that are not empty, as the solver does not know that joining those shows nothing.
func (a *attempt) preferTelling(script *smt.Script) {
	for _, t := range script.Terms {
		if t.Op != term.Concat {
			continue
		}
		for _, part := range t.Args {
			script.Assert(a.Same(part, a.String("")).Not())
		}
	}
}

// preferKnownTexts asks that what is turned into text be an int or a string, as the solver knows nothing of the others' texts.
func (a *attempt) preferKnownTexts(script *smt.Script) {
	for _, t := range script.Terms {
		if t.Func == term.FloatText && t.Args[0].Op == term.Narrow && t.Args[0].Args[0].Types.Has(mir.Ints|mir.Strings) {
			script.Assert(a.Is(t.Args[0].Args[0], mir.Ints|mir.Strings))
		}
	}
}
