package ssa

import "github.com/prepcheck/prepcheck/mir"

// Copier copies blocks into a function, under new values and labels.
type Copier struct {
	// Values maps the source's values to their copies. One that is not mapped stays as it is.
	Values map[mir.Value]mir.Value
	// Blocks maps the source's labels to the copied blocks.
	Blocks map[mir.Label]*mir.Block
}

// CopyBlocks appends copies of blocks to f. values says what stands for the
// values that are defined elsewhere; it is extended with those defined here.
func CopyBlocks(f *mir.Function, blocks []*mir.Block, values map[mir.Value]mir.Value) Copier {
	c := Copier{values, make(map[mir.Label]*mir.Block, len(blocks))}
	for _, block := range blocks {
		c.Blocks[block.Label] = f.NewBlock()
		for _, in := range block.Instrs {
			if in.Dst != mir.NoValue {
				values[in.Dst] = f.NewValue()
			}
		}
	}
	for _, block := range blocks {
		target := c.Blocks[block.Label]
		for _, in := range block.Instrs {
			if in.Op != mir.OpNop {
				target.Instrs = append(target.Instrs, c.instr(in))
			}
		}
	}
	return c
}

// Value returns what stands for v in the copy.
func (c Copier) Value(v mir.Value) mir.Value {
	mapped, ok := c.Values[v]
	if ok {
		return mapped
	}
	return v
}

func (c Copier) instr(in *mir.Instr) *mir.Instr {
	clone := in.Clone()
	clone.Dst = c.Value(in.Dst)
	if in.Op == mir.OpUnsupported {
		clone.Args = nil
	}
	for i, arg := range clone.Args {
		clone.Args[i] = c.Value(arg)
	}
	for i, label := range clone.Labels {
		block := c.Blocks[label]
		if block != nil {
			clone.Labels[i] = block.Label
		}
	}
	return clone
}

// Inline builds the body of callee in place of a call with these arguments and
// this dst. callee must have no unreachable blocks, and not be b's function.
func Inline(b *mir.Builder, callee *mir.Function, dst mir.Value, args []mir.Value) {
	null := b.Const(mir.Const{})
	values := map[mir.Value]mir.Value{}
	for i, param := range callee.Params {
		values[param] = null
		if i < len(args) {
			values[param] = args[i]
		}
	}
	body := CopyBlocks(b.Func, callee.Blocks, values)
	b.Jump(body.Blocks[callee.Blocks[0].Label].Label)
	b.Block = b.Func.NewBlock()
	result := b.Phi()
	if dst != mir.NoValue {
		result.Dst = dst
	}
	for _, block := range callee.Blocks {
		copied := body.Blocks[block.Label]
		end := copied.Terminator()
		if end.Op == mir.OpRet {
			result.AddIncoming(append(end.Args, null)[0], copied.Label)
			*end = mir.Instr{Op: mir.OpJump, Labels: []mir.Label{b.Block.Label}}
		}
	}
}
