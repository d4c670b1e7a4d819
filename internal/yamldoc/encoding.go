package yamldoc

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
)

// UTF8 returns text that opens with a UTF-16 byte order mark, as Windows PowerShell writes it, in UTF-8.
func UTF8(data []byte) []byte {
	if !bytes.HasPrefix(data, []byte("\xff\xfe")) && !bytes.HasPrefix(data, []byte("\xfe\xff")) {
		return data
	}
	decoded, err := unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(data)
	if err != nil {
		return data
	}
	return decoded
}
