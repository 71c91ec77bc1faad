package check

import (
	"github.com/prepcheck/prepcheck/corpus"
	"github.com/prepcheck/prepcheck/internal/base/cfg"
	"github.com/prepcheck/prepcheck/mir"
)

// originSearch traces receivers back through copies, phis and selects.
type originSearch struct {
	*mir.Flow
	defs  []mir.Def
	loops *cfg.Forest
	// answers holds, for arrays and for maps, what is known of each value.
	answers [2][]answer
}

type answer uint8

const (
	notAsked answer = iota
	onlyFrom        // or, during a search, so far
	elsewhere
)

func newOriginSearch(f *mir.Function) *originSearch {
	s := &originSearch{Flow: mir.NewFlow(f)}
	s.defs = s.Defs()
	s.answers = [2][]answer{make([]answer, len(s.defs)), make([]answer, len(s.defs))}
	return s
}

func (s *originSearch) inLoop(block int) bool {
	if s.loops == nil {
		s.loops = s.Loops()
	}
	return s.loops.Depth(block) > 0
}

// Inputs returns the values that a copy, phi or select in the block at node passes on, or else none.
func Inputs(flow *mir.Flow, def mir.Def) []mir.Value {
	switch in := def.Instr; {
	case in == nil:
		return nil
	case in.Op == mir.OpCopy:
		return in.Args
	case in.Op == mir.OpSelect:
		return in.Args[1:]
	case in.Op == mir.OpPhi:
		var inputs []mir.Value
		for i, label := range in.Labels {
			if flow.IsPred(label, int(def.Node)) {
				inputs = append(inputs, in.Args[i])
			}
		}
		return inputs
	}
	return nil
}

// comesOnlyFrom reports whether every origin of v is a newbox of an array, or of a map.
func (s *originSearch) comesOnlyFrom(v mir.Value, t mir.Type) bool {
	answers, wanted := s.answers[t-mir.TypeArray], [...]string{mir.ArrayBox, mir.MapBox}[t-mir.TypeArray]
	type visit struct {
		value mir.Value
		from  int
	}
	if answers[v] != notAsked {
		return answers[v] == onlyFrom
	}
	answers[v] = onlyFrom
	visits := []visit{{v, -1}}
	for at := 0; at < len(visits); at++ {
		def := s.defs[visits[at].value]
		inputs := Inputs(s.Flow, def)
		fails := inputs == nil && (def.Instr == nil || def.Instr.Op != mir.OpNewBox || def.Instr.Name != wanted)
		for _, input := range inputs {
			fails = fails || answers[input] == elsewhere
			if answers[input] == notAsked {
				answers[input], visits = onlyFrom, append(visits, visit{input, at})
			}
		}
		if fails {
			for _, visited := range visits {
				answers[visited.value] = notAsked
			}
			for ; at >= 0; at = visits[at].from {
				answers[visits[at].value] = elsewhere
			}
			return false
		}
	}
	return true
}

// missedCause tells apart the ways in which a pass can overlook a call: by how
// the receiver reaches it or, if it does so directly, by the call itself.
func (r *Result) missedCause(site corpus.Site) string {
	f := r.After.Function(site.Function)
	search := newOriginSearch(f)
	receiver := f.ValueByID(site.Box)
	if !search.comesOnlyFrom(receiver, mir.TypeArray) && !search.comesOnlyFrom(receiver, mir.TypeMap) {
		return "a receiver that the optimizer has made harder to trace"
	}
	through := map[mir.Op]bool{}
	seen := map[mir.Value]bool{}
	for work := []mir.Value{f.ValueByID(site.Box)}; len(work) > 0; work = work[1:] {
		def := search.defs[work[0]]
		if !seen[work[0]] {
			seen[work[0]], through[def.Instr.Op] = true, true
			work = append(work, Inputs(search.Flow, def)...)
		}
	}
	switch {
	case through[mir.OpSelect]:
		return "a receiver that comes through a select"
	case through[mir.OpPhi]:
		return "a receiver that comes through a phi"
	case through[mir.OpCopy]:
		return "a receiver that comes through copies"
	}
	return site.Receiver + " " + methodShape(site.Method)
}
