package zlib

func (z *Inflater) blockHeader() bool {
	z.lastBlock = z.take(1) == 1
	switch z.take(2) {
	case 0:
		z.take(z.bitCount % 8)
		z.state = atStoredHeader
	case 1:
		z.loadFixedCode()
		z.state = inCodedBlock
	case 2:
		z.state = atCodeCounts
	default:
		return z.fail("invalid block type")
	}
	return true
}

func (z *Inflater) endBlock() {
	z.state = atBlockHeader
	if z.lastBlock {
		z.state = atTrailer
	}
}

func (z *Inflater) storedHeader() bool {
	length, complement := z.take(16), z.take(16)
	if length^complement != 0xffff {
		return z.fail("invalid stored block lengths")
	}
	z.unread()
	z.storedLeft, z.state = int(length), inStoredBlock
	return true
}

func (z *Inflater) copyStored(limit int) {
	n := copy(z.history[z.decoded:min(limit, z.decoded+z.storedLeft)], z.in[z.read:])
	z.read += n
	z.decoded += n
	z.storedLeft -= n
	if z.storedLeft == 0 {
		z.endBlock()
	}
}

func (z *Inflater) loadFixedCode() {
	if z.hasFixed {
		return
	}
	for symbol := range z.codeLengths {
		switch {
		case symbol >= lengthSymbols:
			z.codeLengths[symbol] = 5
		case symbol < 144 || symbol >= 280:
			z.codeLengths[symbol] = 8
		case symbol < 256:
			z.codeLengths[symbol] = 9
		default:
			z.codeLengths[symbol] = 7
		}
	}
	lengthAlphabet.build(z.lengths[:], lengthBits, z.codeLengths[:lengthSymbols])
	distanceAlphabet.build(z.distances[:], distanceBits, z.codeLengths[lengthSymbols:])
	z.hasFixed = true
}

func (z *Inflater) codeCounts() bool {
	z.lengthCount = int(z.take(5)) + 257
	z.distanceCount = int(z.take(5)) + 1
	z.headerCount = int(z.take(4)) + 4
	if z.lengthCount > 286 || z.distanceCount > 30 {
		return z.fail("too many length or distance symbols")
	}
	clear(z.codeLengths[:headerSymbols])
	z.hasFixed = false
	z.lengthsRead = 0
	z.state = inHeaderCode
	return true
}

// headerCode reads the code in which the other two codes' lengths are written. It borrows the distance table.
func (z *Inflater) headerCode() bool {
	order := [headerSymbols]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	for ; z.lengthsRead < z.headerCount; z.lengthsRead++ {
		if !z.has(3) {
			return false
		}
		z.codeLengths[order[z.lengthsRead]] = uint8(z.take(3))
	}
	if !headerAlphabet.build(z.distances[:], headerBits, z.codeLengths[:headerSymbols]) {
		return z.fail("invalid code lengths set")
	}
	z.lengthsRead, z.state = 0, inCodeLengths
	return true
}

func (z *Inflater) readCodeLengths() bool {
	const repeatPrevious = 16
	repeats := [...]struct{ extraBits, least uint }{{2, 3}, {3, 3}, {7, 11}}
	lengths := z.codeLengths[:z.lengthCount+z.distanceCount]
	for z.lengthsRead < len(lengths) {
		z.has(headerBits + 7)
		e := z.distances[z.bits&(1<<headerBits-1)]
		if e.size() > z.bitCount {
			return false
		}
		if e.value() < repeatPrevious {
			z.take(e.size())
			lengths[z.lengthsRead] = uint8(e.value())
			z.lengthsRead++
			continue
		}
		repeat := repeats[e.value()-repeatPrevious]
		if e.size()+repeat.extraBits > z.bitCount {
			return false
		}
		z.take(e.size())
		end := z.lengthsRead + int(repeat.least) + int(z.take(repeat.extraBits))
		if end > len(lengths) || e.value() == repeatPrevious && z.lengthsRead == 0 {
			return z.fail("invalid bit length repeat")
		}
		length := uint8(0)
		if e.value() == repeatPrevious {
			length = lengths[z.lengthsRead-1]
		}
		for ; z.lengthsRead < end; z.lengthsRead++ {
			lengths[z.lengthsRead] = length
		}
	}
	switch {
	case lengths[256] == 0:
		return z.fail("invalid code -- missing end-of-block")
	case !lengthAlphabet.build(z.lengths[:], lengthBits, lengths[:z.lengthCount]):
		return z.fail("invalid literal/lengths set")
	case !distanceAlphabet.build(z.distances[:], distanceBits, lengths[z.lengthCount:]):
		return z.fail("invalid distances set")
	}
	z.state = inCodedBlock
	return true
}
