package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/prepcheck/prepcheck/internal/base/cfg"
	"github.com/prepcheck/prepcheck/mir"
)

// A control-flow graph is drawn as a column of blocks, each loop a frame around
// its own. Edges back run in lanes on the left, and edges that skip ahead on the right.
// Graphviz would draw it more freely, but its Go port compiles itself on every start of the program.
const (
	lineHeight = 16
	charWidth  = 7.3
	blockGap   = 20
	loopMargin = 10
	laneWidth  = 9
	widestLine = 64
	// mostDrawn is the number of instructions past which a function is not drawn.
	mostDrawn = 3000
)

type drawing struct {
	Function      string
	Width, Height float64
	Loops         []frame
	Blocks        []drawnBlock
	Edges         []drawnEdge
}

type frame struct {
	X, Y, Width, Height float64
	Label               string
}

type drawnBlock struct {
	frame
	Lines []drawnLine
}

type drawnLine struct {
	X, Y float64
	Text string
	// Value is the id that it defines, if Defines.
	Value           int64
	Defines, Marked bool
}

type drawnEdge struct {
	Path string
	Back bool
}

// nestedOrder lists the reachable blocks in reverse postorder, but with each loop's blocks together.
func nestedOrder(flow *mir.Flow, loops *cfg.Forest) []int {
	address := make(map[int][]int, len(flow.Order))
	for _, node := range flow.Order {
		ranks := []int{flow.Rank[node]}
		for loop := loops.Innermost[node]; loop != nil; loop = loop.Parent {
			ranks = append(ranks, flow.Rank[loop.Header])
		}
		slices.Reverse(ranks)
		address[node] = ranks
	}
	return slices.SortedFunc(slices.Values(flow.Order), func(a, b int) int { return slices.Compare(address[a], address[b]) })
}

// draw lays out a valid function, and marks the definitions of the values with these ids.
func draw(f *mir.Function, marked map[int64]bool) *drawing {
	if f.Size() > mostDrawn {
		return nil
	}
	flow := mir.NewFlow(f)
	loops := flow.Loops()
	order := nestedOrder(flow, loops)
	row := make([]int, len(f.Blocks))
	for i, node := range order {
		row[node] = i
	}
	back, ahead := assignLanes(flow, order, row)
	d, longest := &drawing{Function: f.Name}, 12
	for _, in := range f.Instrs() {
		longest = min(max(longest, len(f.InstrText(in))), widestLine)
	}
	margin := float64(loops.MaxDepth()*loopMargin) + loopMargin
	x, width := float64(back.count*laneWidth)+margin, float64(longest)*charWidth+16
	d.Width = x + width + margin + float64(ahead.count*laneWidth) + loopMargin
	d.placeBlocks(f, loops, order, frame{X: x, Width: width}, marked)
	for _, node := range order {
		for _, succ := range flow.Succs[node] {
			from, to := d.Blocks[row[node]], d.Blocks[row[succ]]
			leaves, arrives, rows := from.Y+from.Height-8, to.Y+8, [2]int{row[node], row[succ]}
			switch {
			case row[succ] == row[node]+1:
				d.Edges = append(d.Edges, drawnEdge{Path: fmt.Sprintf("M%.0f %.0fV%.0f", x+width/2, from.Y+from.Height, to.Y)})
			case row[succ] <= row[node]:
				d.Edges = append(d.Edges, drawnEdge{fmt.Sprintf("M%.0f %.0fH%.0fV%.0fH%.0f", x, leaves, x-margin+4-float64(back.lane[rows]*laneWidth), arrives, x), true})
			default:
				side := x + width + margin + float64(ahead.lane[rows]*laneWidth)
				d.Edges = append(d.Edges, drawnEdge{Path: fmt.Sprintf("M%.0f %.0fH%.0fV%.0fH%.0f", x+width, leaves, side, arrives, x+width)})
			}
		}
	}
	return d
}

func (d *drawing) placeBlocks(f *mir.Function, loops *cfg.Forest, order []int, column frame, marked map[int64]bool) {
	var open []*cfg.Loop
	frames := map[*cfg.Loop]int{}
	y := 0.0
	closeLoops := func(next int) {
		for len(open) > 0 && (next < 0 || !loops.Contains(open[len(open)-1], next)) {
			y += loopMargin
			closing := &d.Loops[frames[open[len(open)-1]]]
			closing.Height, open = y-closing.Y, open[:len(open)-1]
		}
	}
	for _, node := range order {
		closeLoops(node)
		y += blockGap
		loop := loops.Innermost[node]
		if loop != nil && loop.Header == node {
			margin := float64((loops.MaxDepth() - loop.Depth + 1) * loopMargin)
			frames[loop], open = len(d.Loops), append(open, loop)
			d.Loops = append(d.Loops, frame{X: column.X - margin, Y: y, Width: column.Width + 2*margin, Label: fmt.Sprintf("loop, depth %d", loop.Depth)})
			y += lineHeight
		}
		block := drawnBlock{frame: column}
		block.Y, block.Label = y, fmt.Sprintf("b%d", f.BlockID(f.Blocks[node].Label))
		y += lineHeight
		for _, in := range f.Blocks[node].Instrs {
			y += lineHeight
			line := drawnLine{X: column.X + 8, Y: y - 2, Text: fmt.Sprintf("%.*s", widestLine, f.InstrText(in)), Defines: in.Dst != mir.NoValue}
			if line.Defines {
				line.Value, line.Marked = f.ValueID(in.Dst), marked[f.ValueID(in.Dst)]
			}
			block.Lines = append(block.Lines, line)
		}
		y += 6
		block.Height = y - block.Y
		d.Blocks = append(d.Blocks, block)
	}
	closeLoops(-1)
	d.Height = y + loopMargin
}

// lanes keeps the edges on one side from running over each other.
type lanes struct {
	lane  map[[2]int]int // by the rows that an edge joins
	count int
}

func assignLanes(flow *mir.Flow, order, row []int) (back, ahead lanes) {
	var edges [][2]int
	for _, node := range order {
		for _, succ := range flow.Succs[node] {
			if row[succ] != row[node]+1 {
				edges = append(edges, [2]int{row[node], row[succ]})
			}
		}
	}
	span := func(e [2]int) int { return max(e[0]-e[1], e[1]-e[0]) }
	slices.SortStableFunc(edges, func(a, b [2]int) int { return cmp.Compare(span(a), span(b)) })
	back.lane, ahead.lane = map[[2]int]int{}, map[[2]int]int{}
	used := map[*lanes][]int{&back: make([]int, len(order)), &ahead: make([]int, len(order))}
	for _, e := range edges {
		side := &ahead
		if e[1] <= e[0] {
			side = &back
		}
		passed := used[side][min(e[0], e[1]) : max(e[0], e[1])+1]
		lane := slices.Max(passed)
		for i := range passed {
			passed[i] = lane + 1
		}
		side.lane[e], side.count = lane, max(side.count, lane+1)
	}
	return back, ahead
}
