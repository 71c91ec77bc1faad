package interp

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
	"github.com/prepcheck/prepcheck/outcome"
)

// Profile records what a run touched.
type Profile struct {
	// Steps is the work done, as Limits.Steps counts it.
	Steps int64
	// Functions is in the order of the module's Functions.
	Functions []FunctionProfile
	// Quirks is empty unless the run was asked to note them.
	Quirks Quirks
	// Variables lists the first few names that were looked up in the environment.
	Variables []string
	// Events counts the events, and Answered those that had a result. Answers holds the results that were given or invented.
	Events, Answered int
	Answers          []outcome.Value
}

func (p *Profile) ask(variable string) {
	const mostVariables = 64
	if len(p.Variables) < mostVariables && !slices.Contains(p.Variables, variable) {
		p.Variables = append(p.Variables, variable)
	}
}

// FunctionProfile records what a run touched in one function.
type FunctionProfile struct {
	// blocks[b][i] is for instruction i of the block at position b; nil if the
	// function never ran.
	blocks [][]site
}

// Site is what happened at one instruction.
type Site struct {
	// Runs counts how often the instruction was started.
	Runs int64
	// The rest is for method calls. Collection counts the runs that were a
	// generic collection call: on an array or map, of a method that has a hot
	// helper, with the right number of arguments. Ordinary counts those of them
	// that had ordinary arguments.
	Collection, Ordinary int64
	// Receivers holds the types that the receiver had.
	Receivers mir.TypeSet
	// Arms has a bit for each label that a branch went to, the first lowest.
	Arms uint8
	// Gave is for comparisons, type checks and calls.
	Gave Answers
}

// Answers is a set of the two kinds of result.
type Answers uint8

// Nothing is false, null or an empty string, which is what a test or a lookup gives when it misses. All else is something.
const (
	GaveSomething Answers = 1 << iota
	GaveNothing
)

func answerOf(v value) Answers {
	if v.typ == mir.TypeNull || v.typ == mir.TypeBool && v.bits == 0 || v.typ == mir.TypeString && v.text == "" {
		return GaveNothing
	}
	return GaveSomething
}

// site is a Site, and what its instruction's name resolves to.
type site struct {
	Site
	// resolved is nil until it is needed, as most instructions have no name.
	*resolved
}

type resolved struct {
	target  *target
	text    *object     // the value of a string constant
	passing mir.TypeSet // the types that pass a check or cast

	// What a method's name stood for on the last receiver.
	versionsOf mir.Type
	versions   []method
	*boxCall
}

// resolve makes room for what the site's name stands for.
func (s *site) resolve() {
	if s.resolved == nil {
		s.resolved = &resolved{}
	}
}

// boxCall is the function that a method call reaches on one user box.
type boxCall struct {
	box          string
	callee       *function
	getsReceiver bool
}

// collectionCall records a run of a method that has a hot helper.
func (s *site) collectionCall(ordinary bool) {
	s.Collection++
	if ordinary {
		s.Ordinary++
	}
}

// Entered reports whether the function ran.
func (f *FunctionProfile) Entered() bool { return f.blocks != nil }

// At returns the record of an instruction, by the positions of its block and of itself.
func (f *FunctionProfile) At(block, index int) Site {
	if f.blocks == nil {
		return Site{}
	}
	return f.blocks[block][index].Site
}

// Executed is the number of the module's instructions that ran at least once.
func (p *Profile) Executed() int {
	executed := 0
	for _, f := range p.Functions {
		for _, sites := range f.blocks {
			for i := range sites {
				if sites[i].Runs > 0 {
					executed++
				}
			}
		}
	}
	return executed
}

// function is a function with the tables that running it needs.
type function struct {
	*mir.Function
	position int
	blocks   []block // by label
}

type block struct {
	instrs []*mir.Instr
	sites  []site
	phis   []*mir.Instr
}

// prepare makes the tables, on the function's first call.
func (m *machine) prepare(f *function) {
	f.blocks = make([]block, f.NumLabels())
	profile := make([][]site, len(f.Blocks))
	sites := make([]site, f.Size())
	var phis []*mir.Instr
	for position, b := range f.Blocks {
		firstPhi := len(phis)
		for _, in := range b.Instrs {
			if in.Op == mir.OpPhi {
				phis = append(phis, in)
			}
		}
		profile[position], sites = sites[:len(b.Instrs)], sites[len(b.Instrs):]
		f.blocks[b.Label] = block{b.Instrs, profile[position], phis[firstPhi:]}
	}
	m.profile.Functions[f.position].blocks = profile
}
