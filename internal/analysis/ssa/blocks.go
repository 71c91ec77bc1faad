package ssa

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// DeleteUnreachable deletes the blocks that cannot be reached and the phi
// inputs that cannot be chosen, and reports whether there were any.
func DeleteUnreachable(f *mir.Function) bool {
	flow := mir.NewFlow(f)
	changed := len(flow.Order) < len(f.Blocks)
	lastPhi := make([]*mir.Instr, f.NumLabels())
	kept := f.Blocks[:0]
	for node, block := range f.Blocks {
		if !flow.Reachable(node) {
			continue
		}
		kept = append(kept, block)
		for _, in := range block.Instrs {
			if in.Op != mir.OpPhi || len(in.Args) == len(flow.Preds[node]) {
				continue
			}
			args, labels := in.Args, in.Labels
			in.Args, in.Labels, changed = args[:0], labels[:0], true
			for i, label := range labels {
				if flow.IsPred(label, node) && lastPhi[label] != in {
					lastPhi[label] = in
					in.AddIncoming(args[i], label)
				}
			}
		}
	}
	f.Blocks = kept
	return changed
}

// TakeBranch turns a branch into a jump to one of its sides: 0 for then, 1 for else.
func TakeBranch(branch *mir.Instr, side int) {
	*branch = mir.Instr{Op: mir.OpJump, Labels: []mir.Label{branch.Labels[side]}}
}

// MergeBlocks joins each block to its predecessor, where they only have each
// other. f must have no unreachable blocks.
func MergeBlocks(f *mir.Function) bool {
	flow := mir.NewFlow(f)
	mergedInto := make([]*mir.Block, f.NumLabels())
	changed := false
	for _, node := range flow.Order {
		if node == 0 || len(flow.Preds[node]) != 1 || len(flow.Succs[flow.Preds[node][0]]) != 1 {
			continue
		}
		block, pred := f.Blocks[node], f.Blocks[flow.Preds[node][0]]
		into := mergedInto[pred.Label]
		if into != nil {
			pred = into
		}
		if pred.Terminator().Op != mir.OpJump {
			continue // a branch with equal targets can still trap
		}
		for _, in := range block.Instrs {
			if in.Op == mir.OpPhi {
				BecomeCopy(in, in.Args[0])
			}
		}
		pred.Instrs = append(pred.Instrs[:len(pred.Instrs)-1], block.Instrs...)
		mergedInto[block.Label], changed = pred, true
	}
	if changed {
		f.Blocks = slices.DeleteFunc(f.Blocks, func(b *mir.Block) bool { return mergedInto[b.Label] != nil })
		renamePreds(f.Blocks, mergedInto)
	}
	return changed
}

// renamePreds makes each phi input for the label l an input for the block renamed[l], if that is set.
func renamePreds(blocks []*mir.Block, renamed []*mir.Block) {
	for _, block := range blocks {
		for _, in := range block.Instrs {
			for i, label := range in.Labels {
				if in.Op == mir.OpPhi && renamed[label] != nil {
					in.Labels[i] = renamed[label].Label
				}
			}
		}
	}
}

// Tidy deletes unreachable blocks, merges the rest where it can, and propagates copies.
func Tidy(f *mir.Function) {
	DeleteUnreachable(f)
	MergeBlocks(f)
	PropagateCopies(f)
}

// Expand offers each instruction of the given blocks to expand, with a builder
// at its place. If expand returns true, what it built stands in for the
// instruction. It may add blocks, and leaves the builder where the code goes on.
func Expand(f *mir.Function, nodes []int, expand func(b *mir.Builder, node int, in *mir.Instr) bool) {
	b := &mir.Builder{Func: f}
	oldBlocks, endsIn := len(f.Blocks), make([]*mir.Block, f.NumLabels())
	for _, node := range nodes {
		block, instrs := f.Blocks[node], f.Blocks[node].Instrs
		b.Block, block.Instrs = block, make([]*mir.Instr, 0, len(instrs)+4)
		var latePhis []*mir.Instr
		for _, in := range instrs {
			if in.Op == mir.OpPhi && b.Block != block {
				latePhis = append(latePhis, in)
			} else if !expand(b, node, in) {
				b.Block.Instrs = append(b.Block.Instrs, in)
			}
		}
		block.Instrs = slices.Insert(block.Instrs, 0, latePhis...)
		if b.Block != block {
			endsIn[block.Label] = b.Block
		}
	}
	if len(f.Blocks) > oldBlocks {
		// An old phi names the end of an old block, which has moved; a new one names its start.
		renamePreds(f.Blocks[:oldBlocks], endsIn)
	}
}

// InsertBeforeEnd puts instructions just before the block's terminator.
func InsertBeforeEnd(block *mir.Block, instrs ...*mir.Instr) {
	block.Instrs = slices.Insert(block.Instrs, len(block.Instrs)-1, instrs...)
}

// Bind makes the last instruction built, which must have computed v, define dst
// instead; or, if v is older, adds a copy. It does nothing if dst is NoValue.
func Bind(b *mir.Builder, dst, v mir.Value) {
	n := len(b.Block.Instrs)
	if n > 0 && int(v) == b.Func.NumValues()-1 && b.Block.Instrs[n-1].Dst == v {
		last := b.Block.Instrs[n-1]
		if dst != mir.NoValue || last.Op == mir.OpCall {
			last.Dst = dst
		}
	} else if dst != mir.NoValue {
		b.Effect(mir.OpCopy, "", v).Dst = dst
	}
}
