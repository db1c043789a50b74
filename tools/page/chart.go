package page

import (
	"math"
	"strconv"
)

const colours = 6 // c0 to c5 in the style sheet

// Bar is one row of a bar chart. Shown is its value in words, such as "12 MB".
type Bar struct {
	Label string
	Value float64
	Shown string
}

// Bars adds a chart of horizontal bars. The full width stands for whole, or for the largest value if that is more.
func (p *Page) Bars(title string, whole float64, bars []Bar) {
	for _, bar := range bars {
		whole = max(whole, bar.Value)
	}
	p.Markup("\n"+`<figure><figcaption>%s</figcaption><div class="bars">`, title)
	for _, bar := range bars {
		p.Markup("\n"+`<span title="%s">%[1]s</span><div><i style="width:%.2f%%"></i></div><b>%s</b>`,
			bar.Label, 100*max(bar.Value, 0)/max(whole, math.SmallestNonzeroFloat64), bar.Shown)
	}
	p.Markup("</div></figure>")
}

// Point is one measurement.
type Point struct{ X, Y float64 }

// Series is a line, or with Dots a cloud, of points in the order of X.
type Series struct {
	Name   string
	Points []Point
	Dots   bool
}

// Chart shows series against two axes. Y starts at zero.
type Chart struct {
	Title, XUnit, YUnit string
	// XEnd, if set, makes X run from 0 to there, so that charts line up.
	XEnd   float64
	Series []Series
}

// The drawing area, in a picture of 960 by 270.
const left, right, top, bottom = 60.0, 935.0, 24.0, 232.0

// Chart adds a chart, unless it has no point. Its size does not grow with the number of points.
func (p *Page) Chart(chart Chart) {
	first := math.Inf(1)
	last := math.Inf(-1)
	highest := 0.0
	for _, series := range chart.Series {
		for _, point := range series.Points {
			first = min(first, point.X)
			last = max(last, point.X)
			highest = max(highest, point.Y)
		}
	}
	if first > last {
		return
	}
	if chart.XEnd > 0 {
		first, last = 0, chart.XEnd
	}
	x, y := newAxis(first, last, 10), newAxis(0, highest, 5)
	p.Markup("\n"+`<figure><figcaption>%s`, chart.Title)
	for i, series := range chart.Series {
		if len(series.Points) > 0 {
			p.Markup(`<span class="key c%d">%s</span>`, i%colours, series.Name)
		}
	}
	p.Markup(`</figcaption><svg viewBox="0 0 960 270" role="img" aria-label="%s">`, chart.Title)
	for i := range y.steps + 1 {
		at := bottom - (bottom-top)*float64(i)/float64(y.steps)
		p.Markup(`<path class="grid" d="M%g %.1fH%g"/><text x="%g" y="%.1f" text-anchor="end">%s</text>`,
			left, at, right, left-8, at+4, y.label(i))
	}
	for i := range x.steps + 1 {
		p.Markup(`<text x="%.1f" y="%g" text-anchor="middle">%s</text>`,
			left+(right-left)*float64(i)/float64(x.steps), bottom+18, x.label(i))
	}
	p.Markup(`<text x="%g" y="12" text-anchor="end">%s</text><text x="%g" y="268" text-anchor="end">%s</text>`,
		left-8, chart.YUnit, right, chart.XUnit)
	for i, series := range chart.Series {
		pixels := make([]Point, len(series.Points))
		for j, point := range series.Points {
			pixels[j] = Point{
				math.Round(left + (right-left)*x.share(point.X)),
				math.Round(bottom - (bottom-top)*y.share(point.Y)),
			}
		}
		p.plot(extremes(pixels), series.Dots || len(pixels) == 1, i%colours)
	}
	p.Markup("</svg></figure>")
}

func (p *Page) plot(pixels []Point, dots bool, colour int) {
	class, step := "line", "L%g %g"
	if dots {
		class, step = "dots", "M%g %gh0"
	}
	if len(pixels) > 0 {
		p.Markup("\n"+`<path class="%s c%d" d="M%g %g`, class, colour, pixels[0].X, pixels[0].Y)
		for _, pixel := range pixels {
			p.Markup(step, pixel.X, pixel.Y)
		}
		p.Markup(`"/>`)
	}
}

// extremes keeps the lowest and the highest point of each column of pixels, so that no peak is lost.
func extremes(pixels []Point) (kept []Point) {
	for end := 0; end < len(pixels); {
		low, high := end, end
		for end++; end < len(pixels) && pixels[end].X == pixels[low].X; end++ {
			if pixels[end].Y < pixels[low].Y {
				low = end
			} else if pixels[end].Y > pixels[high].Y {
				high = end
			}
		}
		kept = append(kept, pixels[min(low, high)])
		if low != high {
			kept = append(kept, pixels[max(low, high)])
		}
	}
	return kept
}

// axis covers a range in steps of 1, 2 or 5 times a power of ten.
type axis struct {
	start, step float64
	steps       int
}

func newAxis(from, to float64, most int) axis {
	rough := (to - from) / float64(most)
	if !(rough > 1e-9) {
		rough = 1
	}
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range [...]float64{1, 2, 5, 10} {
		if step*factor >= rough {
			step *= factor
			break
		}
	}
	start := math.Floor(from/step) * step
	return axis{start, step, min(max(1, int(math.Ceil((to-start)/step))), 2*most)}
}

func (a axis) share(value float64) float64 { return (value - a.start) / (a.step * float64(a.steps)) }

func (a axis) label(i int) string {
	return strconv.FormatFloat(a.start+a.step*float64(i), 'f', max(0, -int(math.Floor(math.Log10(a.step)))), 64)
}
