package facts

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

func (s *solver) named(f *function, in *mir.Instr, callee mir.Callee, args []Fact) Fact {
	switch {
	case callee.Function != nil:
		result := s.call(f, callee.Function, args)
		for _, target := range s.Overrides(callee.Function) {
			if len(args) > 0 && s.mayBe(args[0], target.Box) {
				result = result.or(s.call(f, target.Function, args))
			}
		}
		return result
	case callee.Extern == nil:
		return s.unknown(args)
	case len(args) < len(callee.Extern.Params):
		return Fact{}
	}
	row := callee.Extern
	for i, modelled := range row.Params {
		if args[i].Types&^modelled != 0 && row.Effects.Has(mir.Changes) {
			s.unknown(args)
		}
	}
	var subject Fact
	if len(args) > 0 {
		subject = args[0].only(mir.Collections)
	}
	return s.builtin(in, row, subject, args)
}

func (s *solver) mayBe(v Fact, box string) bool {
	if !v.Types.Has(mir.Boxes) {
		return false
	}
	const namesPerVisit = 4
	for site := range each(v.Sites) {
		s.visits -= len(s.objects[site].boxes) / namesPerVisit
		if slices.Contains(s.objects[site].boxes, box) {
			return true
		}
	}
	return v.Sites&outside != 0
}

// builtin applies a row of the tables, with an argument for each of its parameters.
func (s *solver) builtin(in *mir.Instr, row *mir.Builtin, subject Fact, args []Fact) Fact {
	if row.Effects.Has(mir.Shrinks) {
		s.shrunk |= subject.Sites
	}
	if row.Access != mir.NoAccess && subject.Sites&commandLine != 0 {
		s.usesCommandLine = true
	}
	result := Fact{Types: row.Gives}
	switch row.Moves {
	case mir.NoMoves:
	case mir.GivesElement:
		if row.Access == mir.ArrayGet && args[len(row.Params)-1].Types&^mir.Ints == 0 {
			result.Types &^= mir.Strings // the complaint about the index
		}
		result = result.or(s.elements(subject.Sites))
	case mir.StoresLast:
		s.storeElement(subject.Sites, args[len(row.Params)-1])
	case mir.NewElements:
		result = result.or(s.allocate(in, mir.TypeArray, ""))
		s.storeElement(result.Sites, s.elements(subject.Sites))
	case mir.NewStrings:
		result = result.or(s.allocate(in, mir.TypeArray, ""))
		s.storeElement(result.Sites, Fact{Types: mir.Strings})
	case mir.NewArray:
		result = s.allocate(in, mir.TypeArray, "")
	case mir.NewMap:
		result = s.allocate(in, mir.TypeMap, "")
	default:
		return s.unknown(append(args, subject))
	}
	return result
}

func (s *solver) method(f *function, in *mir.Instr, args []Fact) Fact {
	var result Fact
	for t := range args[0].Types.Each() {
		receiver, given := args[0].only(t.Set()), args[1:]
		for _, row := range mir.Methods(t, in.Name) {
			extra := len(given) - len(row.Params)
			mayRepeat := extra == 1 && given[0].Types.Has(t.Set())
			if mayRepeat {
				result = result.or(s.builtin(in, row, receiver, given[1:]))
			}
			if extra >= 0 && (!mayRepeat || f.root(in.Args[0]) != f.root(in.Args[1])) {
				result = result.or(s.builtin(in, row, receiver, given))
			}
		}
	}
	if args[0].Types.Has(mir.Boxes) {
		result = result.or(s.boxMethod(f, in, args))
	}
	return result
}

func (s *solver) boxMethod(f *function, in *mir.Instr, args []Fact) Fact {
	receiver := args[0].only(mir.Boxes)
	result := s.foreign(receiver.Sites & outside)
	if result.Types != 0 { // a box from outside may be one of Hakorune's own, which keeps what it is given
		s.escape(union(args).Sites)
	}
	for _, target := range s.Methods(in.Signature()) {
		switch {
		case !s.mayBe(receiver, target.Box):
		case target.GetsReceiver:
			result = result.or(s.call(f, target.Function, append([]Fact{receiver}, args[1:]...)))
		default:
			result = result.or(s.call(f, target.Function, args[1:]))
		}
	}
	if in.Signature().IsUnmodelled() {
		result.Types |= mir.Ints | mir.Bools
	}
	switch in.Signature() {
	case mir.Signature{Name: "getField", Argc: 1}:
		result = result.or(s.anything(receiver.Sites))
	case mir.Signature{Name: "setField", Argc: 2}:
		s.store(receiver.Sites, args[2], func(o *objects) bool { return grow(&o.anyField, args[2]) })
	}
	return result
}

func (s *solver) computedCall(f *function, in *mir.Instr, args []Fact) Fact {
	var result Fact
	names, known := f.constants(in.Args[0], maxChoices)
	for _, name := range names {
		result = result.or(s.named(f, in, s.Symbols.Global(name, len(args)), args))
	}
	if known {
		return result
	}
	// The name may be that of any function, or of any extern.
	s.computesCallee = true
	s.escape(union(args).Sites)
	for _, callee := range s.Dispatch.Module.Functions {
		result = result.or(s.call(f, callee, args))
	}
	return result.or(fromOutside)
}

// maxChoices bounds the phis and selects that a name is followed through.
const maxChoices = 2

// constants lists the texts that v can be, and reports whether it can be nothing else.
func (f *function) constants(v mir.Value, depth int) ([]string, bool) {
	in := f.defs[f.root(v)].Instr
	var choices []mir.Value
	switch {
	case in != nil && in.Op == mir.OpConst:
		return []string{in.Const.Text}, true
	case in == nil || depth == 0:
		return nil, false
	case in.Op == mir.OpPhi:
		choices = in.Args
	case in.Op == mir.OpSelect:
		choices = in.Args[1:]
	}
	var texts []string
	for _, choice := range choices {
		more, known := f.constants(choice, depth-1)
		if !known {
			return nil, false
		}
		texts = append(texts, more...)
	}
	return texts, choices != nil
}

// maxCopies bounds the chain of copies that root follows.
const maxCopies = 64

func (f *function) root(v mir.Value) mir.Value {
	for range maxCopies {
		in := f.defs[v].Instr
		if in == nil || in.Op != mir.OpCopy {
			break
		}
		v = in.Args[0]
	}
	return v
}
