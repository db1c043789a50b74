// Package intrinsics has the Go bodies that replace the class library's hottest loops. Package intrinsic says for which
// methods.
//
// A body handles the ordinary case and declines the rest, so that the library's own code throws every exception.
// One that may meet a long array works in pieces and polls between them. -XX:-UseStandIns turns them all off.
package intrinsics

import (
	"math"
	"unicode"

	"govm/runtime/env"
	"govm/runtime/intrinsic"
	"govm/runtime/jit/elementary"
	"govm/runtime/native/kernel/crypt"
)

// declined is the result of a body that has changed nothing, and leaves the call to the bytecode.
func declined() (env.Value, bool) { return env.Void, false }

// Body returns the Go code for an ID, or nil.
func Body(id intrinsic.ID) env.Intrinsic {
	switch id {
	case intrinsic.Sqrt:
		return unary(math.Sqrt)
	case intrinsic.Floor:
		return unary(math.Floor)
	case intrinsic.Ceil:
		return unary(math.Ceil)
	case intrinsic.Rint:
		return unary(math.RoundToEven)
	case intrinsic.Sin:
		return unary(elementary.Sin)
	case intrinsic.Cos:
		return unary(elementary.Cos)
	case intrinsic.Tan:
		return unary(elementary.Tan)
	case intrinsic.Exp:
		return unary(elementary.Exp)
	case intrinsic.Log:
		return unary(elementary.Log)
	case intrinsic.Log10:
		return unary(elementary.Log10)
	case intrinsic.Pow:
		return pow
	case intrinsic.FMAFloat:
		return fmaFloat
	case intrinsic.FMADouble:
		return fmaDouble
	case intrinsic.MultiplyToLen:
		return multiplyToLen
	case intrinsic.SquareToLen:
		return squareToLen
	case intrinsic.OddModPow:
		return oddModPow
	case intrinsic.DivideMagnitude:
		return divideMagnitude

	case intrinsic.Fill8:
		return fillArray[uint8]
	case intrinsic.Fill16:
		return fillArray[uint16]
	case intrinsic.Fill32:
		return fillArray[uint32]
	case intrinsic.Fill64:
		return fillArray[uint64]
	case intrinsic.FillRange8:
		return fillRange[uint8]
	case intrinsic.FillRange16:
		return fillRange[uint16]
	case intrinsic.FillRange32:
		return fillRange[uint32]
	case intrinsic.FillRange64:
		return fillRange[uint64]
	case intrinsic.HashBytes:
		return hashArray[int8]
	case intrinsic.HashChars:
		return hashArray[uint16]
	case intrinsic.HashInts:
		return hashArray[int32]
	case intrinsic.Mismatch:
		return mismatchAnywhere()
	case intrinsic.SortInts:
		return sortIntegers[int32]
	case intrinsic.SortLongs:
		return sortIntegers[int64]
	case intrinsic.SortFloats:
		return sortFloating[int32]
	case intrinsic.SortDoubles:
		return sortFloating[int64]

	case intrinsic.Latin1Equals:
		return equal
	case intrinsic.Latin1Hash:
		return hashString[uint8]
	case intrinsic.Latin1Compare:
		return compare[uint8]
	case intrinsic.MixedCompare:
		return compareMixed
	case intrinsic.Latin1IndexOfChar:
		return indexOfChar[uint8]
	case intrinsic.Latin1IndexOf:
		return indexOf[uint8, uint8]
	case intrinsic.Latin1LastIndexOf:
		return lastIndexOfLatin1
	case intrinsic.InflateToChars, intrinsic.InflateToBytes:
		return inflate
	case intrinsic.UTF16Hash:
		return hashString[uint16]
	case intrinsic.UTF16Compare:
		return compare[uint16]
	case intrinsic.UTF16IndexOfChar:
		return indexOfChar[uint16]
	case intrinsic.UTF16IndexOf:
		return indexOf[uint16, uint16]
	case intrinsic.UTF16IndexOfLatin1:
		return indexOf[uint16, uint8]
	case intrinsic.Compress:
		return encodeUpTo(unicode.MaxLatin1) // whose callers only ask whether all has fitted
	case intrinsic.GetChars:
		return getChars
	case intrinsic.PutChars:
		return putChars
	case intrinsic.ToBytes:
		return toBytes
	case intrinsic.HasNegatives:
		return hasNegatives
	case intrinsic.CountPositives:
		return countPositives
	case intrinsic.EncodeLatin1:
		return encodeUpTo(unicode.MaxLatin1)
	case intrinsic.EncodeASCII:
		return encodeUpTo(unicode.MaxASCII)
	case intrinsic.DecodeASCII:
		return decodeASCII
	case intrinsic.Base64Encode:
		return encodeBase64
	case intrinsic.Base64Decode:
		return decodeBase64

	case intrinsic.EncryptBlock:
		return encryptBlock
	case intrinsic.DecryptBlock:
		return decryptBlock
	case intrinsic.EncryptBlocks:
		return mode{crypt.BlockSize, encryptBlocks}.run
	case intrinsic.DecryptBlocks:
		return mode{crypt.BlockSize, decryptBlocks}.run
	case intrinsic.CryptWithCounter:
		return mode{1, cryptWithCounter}.run
	case intrinsic.EncryptChained:
		return mode{crypt.BlockSize, encryptChained}.run
	case intrinsic.DecryptChained:
		return mode{crypt.BlockSize, decryptChained}.run
	case intrinsic.GHASH:
		return galoisHash
	case intrinsic.ChaCha20:
		return chaCha20
	case intrinsic.Poly1305:
		return poly1305
	case intrinsic.MD5:
		return compressBlock("MD5")
	case intrinsic.SHA1:
		return compressBlock("SHA")
	case intrinsic.SHA256:
		return compressBlock("SHA2")
	case intrinsic.SHA512:
		return compressBlock("SHA5")
	case intrinsic.SHA3:
		return compressBlock("SHA3")
	case intrinsic.DigestBlocks:
		return compressBlocks
	case intrinsic.CRC32CArray:
		return castagnoliOfArray
	case intrinsic.CRC32CMemory:
		return castagnoliOfMemory()
	default:
		return nil
	}
}
