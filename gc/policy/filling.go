package policy

// Filling recognises a program that is loading its data: nearly all that it allocates survives. To copy that frees
// nothing, so some pauses promote the young generation where it is. The pauses between check that this still holds,
// which bounds the garbage that a wrong guess promotes by a share of what has just been seen to live.
type Filling struct {
	// streak counts the evacuations in a row that nearly all of Eden survived, and left the pauses to go without one.
	streak, left int
}

// Note takes in an evacuation: the size of Eden, and how much of that was copied.
func (f *Filling) Note(eden, survived uintptr) {
	const survivingPercent, evidence, mostInARow = 85, 2, 7
	f.streak++
	if survived*100 < eden*survivingPercent {
		f.streak = 0
	}
	f.left = min(max(2*(f.streak-evidence)+1, 0), mostInARow)
}

// Skips reports whether the next pause should do without an evacuation, and counts that.
func (f *Filling) Skips() bool {
	if f.left == 0 {
		return false
	}
	f.left--
	return true
}
