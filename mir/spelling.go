package mir

import (
	"fmt"
	"slices"
)

// Spelling is one way of writing a module as JSON. Real optimizers can react to it.
type Spelling string

// The spellings.
const (
	// AsIs leaves a module as it was read or made. A generated one is then Compact.
	AsIs Spelling = ""
	// Compact is one line, with op first in each instruction.
	Compact Spelling = "compact"
	// Sorted is one line, with sorted keys.
	Sorted Spelling = "sorted"
	// Indented is spread over lines, with op first.
	Indented Spelling = "indented"
	// UnifiedCalls is the unified dialect as Hakorune's compiler writes it: sorted and indented.
	UnifiedCalls Spelling = "unified"
)

// Spellings lists every spelling but AsIs.
var Spellings = []Spelling{Compact, Sorted, Indented, UnifiedCalls}

// ParseSpellings reads the name of a spelling, or "all".
func ParseSpellings(name string) ([]Spelling, error) {
	switch {
	case name == "all":
		return Spellings, nil
	case name == "" || slices.Contains(Spellings, Spelling(name)):
		return []Spelling{Spelling(name)}, nil
	}
	return nil, fmt.Errorf("no spelling named %q: choose from compact, sorted, indented, unified, all", name)
}

// Respelt returns the module in a spelling. One that is in the unified dialect stays in it.
func (m *Module) Respelt(s Spelling) *Module {
	if s == AsIs {
		return m
	}
	clone := m.Clone()
	clone.Layout = Layout{Sorted: s == Sorted || s == UnifiedCalls, Indented: s == Indented || s == UnifiedCalls}
	if s == UnifiedCalls && m.Dialect != Unified {
		clone.DropHints()
		clone.Dialect = Unified
		for _, f := range clone.Functions {
			f.unifyCalls()
		}
	}
	return clone
}

// unifyCalls follows the compiler, which often repeats a collection as its own first argument.
func (f *Function) unifyCalls() {
	isCollection, repeat := make([]bool, f.NumValues()), false
	for _, block := range f.Blocks {
		instrs := block.Instrs
		block.Instrs = nil
		for _, in := range instrs {
			switch in.Op {
			case OpNewBox:
				isCollection[in.Dst] = in.Name == ArrayBox || in.Name == MapBox
			case OpCopy:
				isCollection[in.Dst] = isCollection[in.Args[0]]
			case OpCall:
				if IsPrint(in.Name) {
					in.Name, in.Extern = "print", false
				}
			case OpMethod:
				if repeat = !repeat; repeat && isCollection[in.Args[0]] && !in.MayRepeat {
					repeated := &Instr{Op: OpCopy, Dst: f.NewValue(), Args: []Value{in.Args[0]}}
					in.Args, block.Instrs = slices.Insert(in.Args, 1, repeated.Dst), append(block.Instrs, repeated)
				}
				in.MayRepeat = true
			}
			block.Instrs = append(block.Instrs, in)
		}
	}
}
