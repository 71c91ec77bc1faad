// Package mir is Hakorune's MIR in memory: the IR, its JSON and text forms, a
// builder and the validator.
//
// Files name values and blocks by sparse ids. In memory they are dense indexes
// ([Value], [Label]), so an analysis keeps its facts in slices; each function
// remembers the id behind every index, and writes it back.
package mir

import (
	"errors"
	"fmt"
	"strings"
)

// Dialect is the way a module spells its calls.
type Dialect uint8

// The dialects.
const (
	// Boxcall uses boxcall, externcall and call.
	Boxcall Dialect = iota
	// Unified uses mir_call, and has a top-level schema_version.
	Unified
)

// Module is a set of functions. Code that is handed a module does not change
// it, unless it says so; it works on a Clone.
type Module struct {
	Functions []*Function
	Declarations
	Dialect Dialect
	// Layout is how the module is written as JSON.
	Layout Layout

	hints  members
	hinted Declarations // what the hints declare
	source []byte
}

// Layout is the part of a module's JSON spelling that carries no meaning.
type Layout struct {
	// Sorted puts keys in byte order; otherwise op leads each instruction.
	Sorted bool
	// Indented spreads the module over lines.
	Indented bool
}

// Function returns the function with that name, or nil. It scans: code that
// looks up many names builds ByName once.
func (m *Module) Function(name string) *Function {
	for _, f := range m.Functions {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// ByName maps each function's name to its position in Functions.
func (m *Module) ByName() map[string]int {
	positions := make(map[string]int, len(m.Functions))
	for i, f := range m.Functions {
		positions[f.Name] = i
	}
	return positions
}

// ErrNoEntry is returned for a module in which no function is the entry.
var ErrNoEntry = errors.New("no entry function (Main.main/0, Main.main, main, Main.main/1 or ny_main)")

var entryNames = []string{"Main.main/0", "Main.main", "main", "Main.main/1", "ny_main"}

// Main returns the function whose name makes it the entry, or nil. A module that has one is a whole program.
func (m *Module) Main() *Function {
	for _, name := range entryNames {
		f := m.Function(name)
		if f != nil {
			return f
		}
	}
	return nil
}

// Entry returns the function that a run starts in: the named one or, if name
// is empty, the module's own entry.
func (m *Module) Entry(name string) (*Function, error) {
	if name != "" {
		f := m.Function(name)
		if f != nil {
			return f, nil
		}
		return nil, m.noSuchFunction(name)
	}
	main := m.Main()
	if main != nil {
		return main, nil
	}
	if len(m.Functions) == 1 && !m.Functions[0].FromSource { // source without a main is a library
		return m.Functions[0], nil
	}
	return nil, ErrNoEntry
}

func (m *Module) noSuchFunction(name string) error {
	for _, f := range m.Functions {
		if strings.HasPrefix(f.Name, name+"/") {
			return fmt.Errorf("no function named %q, but there is %q", name, f.Name)
		}
	}
	return fmt.Errorf("no function named %q", name)
}

// HasOp reports whether some instruction of the module has that op.
func (m *Module) HasOp(op Op) bool {
	for _, f := range m.Functions {
		for _, in := range f.Instrs() {
			if in.Op == op {
				return true
			}
		}
	}
	return false
}

// Size is the number of instructions in the module.
func (m *Module) Size() int {
	size := 0
	for _, f := range m.Functions {
		size += f.Size()
	}
	return size
}

// Clone returns a copy that can be changed freely. Values, labels and
// positions are the same in both.
func (m *Module) Clone() *Module {
	clone := &Module{Declarations: m.clone(), Dialect: m.Dialect, Layout: m.Layout, hints: m.hints, hinted: m.hinted}
	clone.Functions = make([]*Function, len(m.Functions))
	for i, f := range m.Functions {
		clone.Functions[i] = f.Clone()
	}
	return clone
}
