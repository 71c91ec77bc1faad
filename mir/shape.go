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
		if err := f.checkShape(); err != nil {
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
	args, labels, defines := len(in.Args), len(in.Labels), in.Dst != NoValue
	switch in.Op {
	case OpPhi:
		return defines && args == labels
	case OpJump:
		return !defines && labels == 1
	case OpBranch:
		return !defines && args == 1 && labels == 2
	}
	if labels > 0 {
		return false
	}
	hasOperator := in.Operator > NoOperator && in.Operator <= BitNot && in.Operator.Op() == in.Op
	switch in.Op {
	case OpConst:
		return defines && in.Const.Type <= TypeString
	case OpCopy, OpFieldGet, OpTypeCheck, OpTypeCast:
		return defines && args == 1
	case OpUnop:
		return defines && args == 1 && hasOperator
	case OpBinop, OpCompare:
		return defines && args == 2 && hasOperator
	case OpSelect:
		return defines && args == 3
	case OpRet:
		return !defines && args <= 1
	case OpFieldSet:
		return !defines && args == 2
	case OpMethod, OpCallValue:
		return args >= 1
	case OpUnsupported:
		return in.origin != nil
	}
	return in.Op == OpNewBox || in.Op == OpCall || in.Op == OpNop
}
