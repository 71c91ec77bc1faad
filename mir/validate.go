package mir

import (
	"fmt"
)

// InvalidError says which rule of SSA a module breaks, and where.
type InvalidError struct {
	// Place names the function, and the block and instruction where there is one.
	Place string
	// Rule is the rule that is broken, in words that hold no names or ids.
	Rule    string
	Message string
}

func (e *InvalidError) Error() string { return e.Place + ": " + e.Message }

// Validate returns an *InvalidError for the first rule that the reachable code of m breaks.
func Validate(m *Module) error {
	if len(m.Functions) == 0 {
		return &InvalidError{"module", "no functions", "it has no functions"}
	}
	seen := make(map[string]bool, len(m.Functions))
	for _, f := range m.Functions {
		if seen[f.Name] {
			return &InvalidError{"function " + f.Name, "function defined twice", "two functions have this name"}
		}
		seen[f.Name] = true
		err := ValidateFunction(f)
		if err != nil {
			return err
		}
	}
	return nil
}

// ValidateFunction is Validate for one function.
func ValidateFunction(f *Function) error {
	if len(f.Blocks) == 0 {
		return &InvalidError{"function " + f.Name, "no blocks", "it has no blocks"}
	}
	v := validator{Flow: NewFlow(f), f: f}
	v.defs = v.Defs()
	v.inputs = make([]phiInput, len(f.Blocks))
	for node, block := range f.Blocks {
		other := v.Node(block.Label)
		if other != node && (v.Reachable(other) || v.Reachable(node)) {
			return v.invalid(node, -1, "block defined twice", "two blocks have this id")
		}
	}
	isParam := make([]bool, f.NumValues())
	for _, param := range f.Params {
		if isParam[param] || v.defs[param].Instr != nil {
			return &InvalidError{"function " + f.Name, definedTwice, fmt.Sprintf("parameter %%%d is defined twice", f.ValueID(param))}
		}
		isParam[param] = true
	}
	// A missing block makes others unreachable; report the cause, not its effects.
	for _, check := range []func(int) error{v.checkEnd, v.checkInstrs} {
		for _, node := range v.Order {
			err := check(node)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

const definedTwice = "value defined twice"

type validator struct {
	*Flow
	f      *Function
	defs   []Def
	inputs []phiInput // by predecessor
}

type phiInput struct {
	phi   *Instr
	value Value
}

func (v *validator) invalid(node, index int, rule, format string, args ...any) error {
	block := v.f.Blocks[node]
	place := fmt.Sprintf("function %s, block %d", v.f.Name, v.f.BlockID(block.Label))
	if index >= 0 {
		place += fmt.Sprintf(", instruction %d (%s)", index, v.f.InstrText(block.Instrs[index]))
	}
	return &InvalidError{place, rule, fmt.Sprintf(format, args...)}
}

func (v *validator) checkEnd(node int) error {
	block := v.f.Blocks[node]
	last := len(block.Instrs) - 1
	for i, in := range block.Instrs {
		if in.Op.IsTerminator() && i != last {
			return v.invalid(node, i, "terminator inside a block", "instructions follow this terminator")
		}
	}
	end := block.Terminator()
	if end == nil {
		return v.invalid(node, last, "no terminator", "the block does not end in a jump, branch or ret")
	}
	for _, label := range end.Labels {
		if v.Node(label) < 0 {
			return v.invalid(node, last, "missing target", "block %d does not exist", v.f.BlockID(label))
		}
	}
	return nil
}

func (v *validator) checkInstrs(node int) error {
	for i, in := range v.f.Blocks[node].Instrs {
		def := v.defs[in.Dst]
		if in.Dst != NoValue && (int(def.Node) != node || int(def.Index) != i) {
			return v.invalid(node, i, definedTwice, "%%%d is defined again in block %d, instruction %d",
				v.f.ValueID(in.Dst), v.f.BlockID(v.f.Blocks[def.Node].Label), def.Index)
		}
		if in.Op == OpPhi {
			err := v.checkPhi(node, i, in)
			if err != nil {
				return err
			}
			continue
		}
		for _, arg := range in.Reads() {
			def := v.defs[arg]
			if int(def.Node) == node && int(def.Index) < i {
				continue
			} else if int(def.Node) == node || def.Node < 0 || !v.Dominates(int(def.Node), node) {
				return v.badUse(node, i, arg)
			}
		}
	}
	return nil
}

func (v *validator) badUse(node, index int, arg Value) error {
	def := v.defs[arg]
	if def.Node < 0 {
		return v.invalid(node, index, "undefined value", "%%%d is not defined", v.f.ValueID(arg))
	}
	return v.invalid(node, index, "use not dominated", "the definition of %%%d, in block %d, does not dominate this use",
		v.f.ValueID(arg), v.f.BlockID(v.f.Blocks[def.Node].Label))
}

func (v *validator) checkPhi(node, index int, phi *Instr) error {
	if node == 0 {
		return v.invalid(node, index, "phi in the entry block", "a phi cannot stand in the entry block")
	}
	for i, arg := range phi.Args {
		if !v.IsPred(phi.Labels[i], node) {
			continue
		}
		pred := v.Node(phi.Labels[i])
		seen := v.inputs[pred]
		if seen.phi == phi && seen.value != arg {
			return v.invalid(node, index, "conflicting phi inputs", "it has two different inputs for block %d", v.f.BlockID(phi.Labels[i]))
		}
		v.inputs[pred] = phiInput{phi, arg}
		def := v.defs[arg]
		if def.Node < 0 || !v.Dominates(int(def.Node), pred) {
			return v.badUse(node, index, arg)
		}
	}
	for _, pred := range v.Preds[node] {
		if v.inputs[pred].phi != phi {
			return v.invalid(node, index, "missing phi input", "it has no input for the predecessor block %d", v.f.BlockID(v.f.Blocks[pred].Label))
		}
	}
	return nil
}
