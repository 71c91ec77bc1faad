package mir

import (
	"errors"
	"fmt"
	"slices"
)

// CheckShape reports what no file could express, but Go code can build: a nil part, a value or label
// of another function, or the wrong number of operands. All else, Validate too, takes that for granted.
func CheckShape(m *Module) error {
	if slices.Contains(m.Functions, nil) {
		return errors.New("a function is nil")
	}
	for _, f := range m.Functions {
		err := f.checkShape()
		if err != nil {
			return fmt.Errorf("function %s: %w", f.Name, err)
		}
	}
	return nil
}

func (f *Function) checkShape() error {
	values, labels := f.NumValues(), f.NumLabels()
	foreignValue := func(v Value) bool { return v <= NoValue || int(v) >= values }
	foreignLabel := func(l Label) bool { return l < 0 || int(l) >= labels }
	if slices.ContainsFunc(f.Params, foreignValue) {
		return errors.New("a parameter is no value of the function; make values with NewValue")
	}
	for _, block := range f.Blocks {
		if block == nil || foreignLabel(block.Label) {
			return errors.New("a block is nil, or has no label of the function; make blocks with NewBlock")
		}
		for i, in := range block.Instrs {
			problem := ""
			switch {
			case in == nil:
				problem = "is nil"
			case in.Dst != NoValue && foreignValue(in.Dst) || slices.ContainsFunc(in.Args, foreignValue):
				problem = "has a value that is not the function's"
			case slices.ContainsFunc(in.Labels, foreignLabel):
				problem = "has a label that is not the function's"
			case !in.isWellFormed():
				problem = "has operands, labels, an operator or a result that do not fit its Op"
			default:
				continue
			}
			return fmt.Errorf("block %d, instruction %d %s", f.BlockID(block.Label), i, problem)
		}
	}
	return nil
}

// isWellFormed lets a const or a jump keep the operands of what it was before, as nothing reads them.
func (in *Instr) isWellFormed() bool {
	info := in.Op.info()
	labels := len(info.json.labels)
	if in.Op == OpPhi {
		labels = len(in.Args)
	}
	if len(in.Labels) != labels || !in.hasFittingDst() || !in.hasFittingArgs() {
		return false
	}
	switch in.Op {
	case OpConst:
		return in.Const.Type.Set().Within(Scalars)
	case OpBinop, OpCompare, OpUnop:
		return in.Operator.Op() == in.Op
	case OpChecked, OpCheckedCompare:
		_, exact := IntTypeNamed(in.Name)
		op, exists := in.Operator.CheckedOp()
		return exact && exists && op == in.Op
	case OpUnsupported:
		return in.origin != nil
	default:
		return in.Op < NumOps
	}
}

func (in *Instr) hasFittingDst() bool {
	rule := in.Op.info().dst
	return rule == mayDefine || (rule == defines) == (in.Dst != NoValue)
}

func (in *Instr) hasFittingArgs() bool {
	count := in.Op.info().args
	return count.least <= len(in.Args) && len(in.Args) <= count.most
}
