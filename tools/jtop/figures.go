package jtop

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

func percent(share float64) string {
	if share < 0 {
		return "-"
	}
	return strconv.FormatFloat(share*100, 'f', 1, 64)
}

func count(n int64, known bool) string {
	if !known {
		return "-"
	}
	return strconv.FormatInt(n, 10)
}

// short gives a time in at most seven characters.
func short(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < time.Second:
		return fmt.Sprintf("%.1fms", d.Seconds()*1000)
	case d < time.Minute:
		return fmt.Sprintf("%.1fs", d.Seconds())
	case d < time.Hour:
		return fmt.Sprintf("%dm%02ds", d/time.Minute, d%time.Minute/time.Second)
	case d < day:
		return fmt.Sprintf("%dh%02dm", d/time.Hour, d%time.Hour/time.Minute)
	}
	return fmt.Sprintf("%dd%02dh", d/day, d%day/time.Hour)
}

func shareOf(part, whole int64) float64 {
	if whole <= 0 {
		return 0
	}
	return min(max(float64(part)/float64(whole), 0), 1)
}

func bar(share float64, width int, t tone) line {
	filled := int(share*float64(width) + 0.5)
	return append(t.say(strings.Repeat("■", filled)), faint.say(strings.Repeat("·", width-filled))...)
}

// chart draws values as columns of blocks, from zero to top.
func chart(values []int64, top int64, height int) (lines []line) {
	blocks := []rune(" ▁▂▃▄▅▆▇█")
	for row := height - 1; row >= 0; row-- {
		var b strings.Builder
		for _, value := range values {
			eighths := max(int(shareOf(value, top)*float64(8*height)+0.5), 1)
			b.WriteRune(blocks[min(max(eighths-8*row, 0), 8)])
		}
		lines = append(lines, good.say(b.String()))
	}
	return lines
}
