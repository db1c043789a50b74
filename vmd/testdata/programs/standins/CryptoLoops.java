import java.security.MessageDigest;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import java.util.zip.CRC32C;
import javax.crypto.Cipher;
import javax.crypto.spec.ChaCha20ParameterSpec;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

public class CryptoLoops extends Outcomes {
    public static void main(String[] args) throws Exception {
        for (String name : "MD2 MD5 SHA-1 SHA-224 SHA-256 SHA-384 SHA-512 SHA-512/256 SHA3-224 SHA3-256 SHA3-384 SHA3-512".split(" ")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            for (int length = 0; length < 500; length += 17) {
                digest(digest, bytes(length));
            }
            digest(digest, bytes(name.equals("MD2") ? 64 : LONG));
        }
        for (String mode : "ECB/PKCS5Padding CBC/PKCS5Padding CTR/NoPadding CFB/NoPadding GCM/NoPadding".split(" ")) {
            for (int i = 0; i < 24; i++) {
                cipher("AES", mode, 16 + i % 3 * 8, 16, i == 23 ? LONG : i * i * 3);
            }
        }
        cipher("DESede", "CBC/PKCS5Padding", 24, 8, 96);
        cipher("DESede", "CTR/NoPadding", 24, 8, 96);
        for (int i = 0; i < 30; i++) {
            chaCha(i % 2 == 0, i >= 28 ? LONG : i * i * 3);
        }
        print();
    }

    static void digest(MessageDigest digest, byte[] data) throws Exception {
        int cut = RANDOM.nextInt(Math.min(data.length, 300) + 1);
        digest.update(data, 0, cut);
        note(digest.getAlgorithm(), ((MessageDigest) digest.clone()).digest());
        digest.update(data, cut, data.length - cut);
        note(digest.getAlgorithm(), digest.digest());
        var crc = new CRC32C();
        crc.update(data, cut, data.length - cut);
        note("CRC32C", crc.getValue());
        var adler = new java.util.zip.Adler32();
        adler.update(data, cut, data.length - cut);
        note("Adler32", adler.getValue());
    }

    static void chaCha(boolean authenticates, int length) throws Exception {
        String name = authenticates ? "ChaCha20-Poly1305" : "ChaCha20";
        var key = new SecretKeySpec(bytes(32), "ChaCha20");
        var parameters = authenticates ? new IvParameterSpec(bytes(12)) : new ChaCha20ParameterSpec(bytes(12), -RANDOM.nextInt(20));
        Cipher cipher = Cipher.getInstance(name), back = Cipher.getInstance(name);
        cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
        back.init(Cipher.DECRYPT_MODE, key, parameters);
        for (int i = 0; i < 3 && authenticates; i++) {
            byte[] header = bytes(RANDOM.nextInt(30));
            cipher.updateAAD(header);
            back.updateAAD(header);
        }
        byte[] plain = bytes(length), secret = new byte[cipher.getOutputSize(length)];
        int done = 0;
        for (int i = 0; i < 4; i++) {
            done += cipher.update(plain, done, RANDOM.nextInt(Math.min(length - done, 100) + 1), secret, done);
        }
        cipher.doFinal(plain, done, length - done, secret, done);
        note(name, secret);
        if (!Arrays.equals(plain, back.doFinal(secret))) {
            throw new AssertionError(name + " did not restore " + length + " bytes");
        }
    }

    static void cipher(String algorithm, String mode, int keySize, int blockSize, int length) throws Exception {
        var key = new SecretKeySpec(bytes(keySize), algorithm);
        byte[] plain = bytes(length), iv = bytes(blockSize);
        Arrays.fill(iv, RANDOM.nextInt(blockSize), blockSize, (byte) -1); // so that a counter carries
        AlgorithmParameterSpec parameters = mode.startsWith("ECB") ? null : mode.startsWith("GCM") ? new GCMParameterSpec(128, iv) : new IvParameterSpec(iv);
        Cipher cipher = Cipher.getInstance(algorithm + "/" + mode);
        cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
        byte[] secret = new byte[cipher.getOutputSize(length) + 5];
        int read = 0, written = 5;
        for (int i = 0; i < 4; i++) {
            int count = RANDOM.nextInt(Math.min(length - read, 40) + 1);
            written += cipher.update(plain, read, count, secret, written);
            read += count;
        }
        written += cipher.doFinal(plain, read, length - read, secret, written);
        note(algorithm + "/" + mode, secret);

        cipher.init(Cipher.DECRYPT_MODE, key, parameters);
        byte[] inPlace = Arrays.copyOf(secret, written + 40);
        int target = RANDOM.nextInt(3) * 5;
        int count = cipher.doFinal(inPlace, 5, written - 5, inPlace, target);
        if (!Arrays.equals(plain, 0, length, inPlace, target, target + count)) {
            throw new AssertionError(mode + " did not restore " + length + " bytes");
        }
    }
}
