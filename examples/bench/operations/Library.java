import static java.nio.charset.StandardCharsets.*;

import java.lang.ref.*;
import java.lang.reflect.*;
import java.math.*;
import java.nio.*;
import java.nio.charset.*;
import java.security.*;
import java.time.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;
import java.util.zip.*;
import javax.crypto.*;
import javax.crypto.spec.*;

/**
 * The warm cost of library operations for which HotSpot has intrinsics, and of everyday ones. It prints a name and
 * nanoseconds for each. Arguments select by name, and -Dmillis sets the time for each.
 */
public class Library {
    interface Operation { long run(int i) throws Throwable; }

    static final Random RANDOM = new Random(1);
    static final byte[] NOISE = new byte[16384], OUT = new byte[70000];
    static List<String> only;
    static long sink;
    static Object kept;

    static void time(String name, Operation operation) throws Throwable {
        if (!only.isEmpty() && !only.contains(name)) return;
        double best = Double.MAX_VALUE;
        long end = System.nanoTime() + Long.getLong("millis", 700) * 1_000_000;
        for (int count = 1; System.nanoTime() < end || best == Double.MAX_VALUE; ) {
            long start = System.nanoTime();
            for (int i = 0; i < count; i++) sink += operation.run(i);
            long took = System.nanoTime() - start;
            if (took < 2_000_000) count *= 2; else best = Math.min(best, took / (double) count);
        }
        System.out.printf(Locale.ROOT, "%s %.1f%n", name, best);
    }

    static long keep(Object object) {
        kept = object;
        return 1;
    }

    public static void main(String[] args) throws Throwable {
        only = List.of(args);
        RANDOM.nextBytes(NOISE);
        ciphers();
        digests();
        numbers();
        text();
        arrays();
        objects();
        threads();
    }

    static void ciphers() throws Throwable {
        var key = new SecretKeySpec(NOISE, 0, 16, "AES");
        var vector = new IvParameterSpec(NOISE, 0, 16);
        Cipher ecb = Cipher.getInstance("AES/ECB/NoPadding"), cbc = Cipher.getInstance("AES/CBC/NoPadding");
        Cipher ctr = Cipher.getInstance("AES/CTR/NoPadding"), gcm = Cipher.getInstance("AES/GCM/NoPadding");
        ecb.init(Cipher.ENCRYPT_MODE, key);
        cbc.init(Cipher.DECRYPT_MODE, key, vector);
        ctr.init(Cipher.ENCRYPT_MODE, key, vector);
        time("aes-ecb", i -> ecb.doFinal(NOISE, 0, 16384, OUT));
        time("aes-block", i -> ecb.update(NOISE, 0, 16, OUT));
        time("aes-cbc-decrypt", i -> cbc.doFinal(NOISE, 0, 16384, OUT));
        time("aes-ctr-small", i -> ctr.update(NOISE, 0, 100, OUT));
        ByteBuffer nonce = ByteBuffer.allocate(12);
        Callable<byte[]> fresh = () -> nonce.putLong(0, nonce.getLong(0) + 1).array();
        time("aes-gcm-small", i -> {
            gcm.init(Cipher.ENCRYPT_MODE, key, new GCMParameterSpec(128, fresh.call()));
            return gcm.doFinal(NOISE, 0, 200, OUT);
        });
        var parameters = new GCMParameterSpec(128, fresh.call());
        gcm.init(Cipher.ENCRYPT_MODE, key, parameters);
        byte[] sealed = gcm.doFinal(NOISE);
        time("aes-gcm-decrypt", i -> {
            gcm.init(Cipher.DECRYPT_MODE, key, parameters);
            return gcm.doFinal(sealed, 0, sealed.length, OUT);
        });
        var wideKey = new SecretKeySpec(NOISE, 0, 32, "ChaCha20");
        Cipher chacha = Cipher.getInstance("ChaCha20"), poly = Cipher.getInstance("ChaCha20-Poly1305");
        time("chacha20", i -> {
            chacha.init(Cipher.ENCRYPT_MODE, wideKey, new ChaCha20ParameterSpec(fresh.call(), 1));
            return chacha.doFinal(NOISE, 0, 16384, OUT);
        });
        time("chacha20-poly1305", i -> {
            poly.init(Cipher.ENCRYPT_MODE, wideKey, new IvParameterSpec(fresh.call()));
            return poly.doFinal(NOISE, 0, 16384, OUT);
        });
        for (String[] names : new String[][] {{"RSA", "SHA256withRSA"}, {"EC", "SHA256withECDSA"}, {"Ed25519", "Ed25519"}}) {
            if (!only.isEmpty() && !only.contains("verify-" + names[0])) continue;
            KeyPair pair = KeyPairGenerator.getInstance(names[0]).generateKeyPair();
            Signature signature = Signature.getInstance(names[1]);
            signature.initSign(pair.getPrivate());
            signature.update(NOISE, 0, 64);
            byte[] signed = signature.sign();
            time("verify-" + names[0], i -> {
                signature.initVerify(pair.getPublic());
                signature.update(NOISE, 0, 64);
                return signature.verify(signed) ? 1 : 0;
            });
        }
        KeyPairGenerator exchange = KeyPairGenerator.getInstance("X25519");
        time("x25519", i -> keep(exchange.generateKeyPair()));
    }

    static void digests() throws Throwable {
        for (String name : List.of("MD5", "SHA-1", "SHA-256", "SHA-512", "SHA3-256")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            time(name + "-small", i -> { digest.update(NOISE, 0, 40); return digest.digest()[0]; });
        }
        MessageDigest sponge = MessageDigest.getInstance("SHA3-256");
        time("SHA3-256", i -> sponge.digest(NOISE)[0]);
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(NOISE, 0, 32, "HmacSHA256"));
        time("hmac", i -> { mac.update(NOISE, 0, 100); return mac.doFinal()[0]; });
        ByteBuffer direct = ByteBuffer.allocateDirect(16384).put(NOISE);
        time("crc32-40", i -> { var sum = new CRC32(); sum.update(NOISE, 0, 40); return sum.getValue(); });
        time("crc32-byte", i -> { var sum = new CRC32(); sum.update(i); return sum.getValue(); });
        time("crc32-direct", i -> { var sum = new CRC32(); sum.update(direct.clear()); return sum.getValue(); });
        time("crc32c", i -> { var sum = new CRC32C(); sum.update(NOISE); return sum.getValue(); });
        time("crc32c-direct", i -> { var sum = new CRC32C(); sum.update(direct.clear().limit(200)); return sum.getValue(); });
        time("adler32-40", i -> { var sum = new Adler32(); sum.update(NOISE, 0, 40); return sum.getValue(); });
        byte[] token = Arrays.copyOf(NOISE, 48), mime = Base64.getMimeEncoder().encode(NOISE);
        String encoded = Base64.getUrlEncoder().encodeToString(token);
        time("base64-small", i -> Base64.getUrlEncoder().encodeToString(token).length());
        time("unbase64-small", i -> Base64.getUrlDecoder().decode(encoded).length);
        time("base64-mime", i -> Base64.getMimeEncoder().encode(NOISE, OUT));
        time("unbase64-mime", i -> Base64.getMimeDecoder().decode(mime, OUT));
    }

    static void numbers() throws Throwable {
        double[] d = RANDOM.doubles(4096).toArray();
        long[] longs = RANDOM.longs(4096).toArray();
        time("exp", i -> { double s = 0; for (double x : d) s += Math.exp(x); return (long) s; });
        time("log", i -> { double s = 0; for (double x : d) s += Math.log(x); return (long) s; });
        time("log10", i -> { double s = 0; for (double x : d) s += Math.log10(x); return (long) s; });
        time("sin", i -> { double s = 0; for (double x : d) s += Math.sin(9 * x); return (long) s; });
        time("tan", i -> { double s = 0; for (double x : d) s += Math.tan(x); return (long) s; });
        time("power", i -> { double s = 0; for (double x : d) s += Math.pow(x, 3); return (long) s; });
        time("tanh", i -> { double s = 0; for (double x : d) s += Math.tanh(x); return (long) s; });
        time("cbrt", i -> { double s = 0; for (double x : d) s += Math.cbrt(x); return (long) s; });
        time("atan2", i -> { double s = 0; for (double x : d) s += Math.atan2(x, 0.3); return (long) s; });
        time("round", i -> { long s = 0; for (double x : d) s += Math.round(1000 * x); return s; });
        time("float-mod", i -> { float s = 0; for (double x : d) s += (float) x * 720 % 360f; return (long) s; });
        time("exact", i -> { long s = 0; for (long x : longs) s = Math.addExact(s, Math.multiplyExact(x >> 20, 77)); return s; });
        time("unsigned", i -> { long s = 0; for (long x : longs) s += Long.remainderUnsigned(x, i | 1001); return s; });
        time("gaussian", i -> (long) RANDOM.nextGaussian());
        BigInteger small = new BigInteger(128, RANDOM), medium = new BigInteger(512, RANDOM);
        BigInteger large = new BigInteger(2048, RANDOM), prime = BigInteger.ONE.shiftLeft(255).subtract(BigInteger.valueOf(19));
        time("bigint-multiply-128", i -> keep(small.multiply(small.add(BigInteger.ONE))));
        time("bigint-multiply-2048", i -> keep(large.multiply(medium)));
        time("bigint-square", i -> keep(large.multiply(large)));
        time("bigint-shift", i -> keep(large.shiftLeft(13).shiftRight(7)));
        time("bigint-mod", i -> keep(medium.mod(prime)));
        time("bigint-modpow", i -> keep(small.modPow(medium, prime)));
        BigDecimal price = new BigDecimal("12345678901234567890.123456789"), rate = new BigDecimal("1.0725");
        time("decimal", i -> keep(price.multiply(rate).divide(rate.add(BigDecimal.ONE), MathContext.DECIMAL128)));
    }

    static void text() throws Throwable {
        String text = IntStream.range(0, 1000).mapToObj(i -> "word" + RANDOM.nextInt(500)).collect(Collectors.joining(" "));
        String wide = text + '\u4e16', line = text.substring(0, 80), same = new String(text.toCharArray());
        String sameWide = same + '\u4e17', sameLine = same.substring(0, 80);
        byte[] ascii = text.getBytes(), lineBytes = line.getBytes();
        char[] chars = text.toCharArray(), spare = new char[10000];
        time("ascii-decode", i -> keep(new String(ascii, UTF_8)));
        time("ascii-encode", i -> keep(text.getBytes(UTF_8)));
        time("line-decode", i -> keep(new String(lineBytes, UTF_8)));
        time("line-encode", i -> keep(line.getBytes(UTF_8)));
        time("latin1-encode", i -> keep(wide.getBytes(ISO_8859_1)));
        CharsetEncoder encoder = UTF_8.newEncoder();
        CharsetDecoder decoder = UTF_8.newDecoder();
        time("utf8-encoder", i -> keep(encoder.reset().encode(CharBuffer.wrap(chars), ByteBuffer.wrap(OUT), true)));
        time("utf8-decoder", i -> keep(decoder.reset().decode(ByteBuffer.wrap(ascii), CharBuffer.wrap(spare), true)));
        time("from-chars", i -> keep(new String(chars)));
        time("from-chars-80", i -> keep(new String(chars, 0, 80)));
        time("from-chars-12", i -> keep(new String(chars, 0, 12)));
        time("get-chars", i -> { text.getChars(0, chars.length, spare, 0); return 0; });
        time("get-chars-80", i -> { text.getChars(0, 80, spare, 0); return 0; });
        time("get-wide-chars", i -> { wide.getChars(0, 80, spare, 0); return 0; });
        time("equals", i -> text.equals(same) ? 1 : 0);
        time("compare", i -> text.compareTo(same));
        time("compare-80", i -> line.compareTo(sameLine));
        time("compare-wide", i -> wide.compareTo(sameWide));
        time("compare-mixed", i -> text.compareTo(sameWide));
        time("starts-with", i -> same.startsWith(line) ? 1 : 0);
        time("find-char", i -> text.indexOf('!'));
        time("find-char-80", i -> line.indexOf('!'));
        time("find-wide-char", i -> wide.indexOf('!'));
        time("contains-80", i -> line.contains("d77 x") ? 1 : 0);
        time("contains-wide", i -> wide.contains("d77 x") ? 1 : 0);
        time("hash-80", i -> new String(lineBytes, 0, 0, 80).hashCode());
        time("builder", i -> keep(new StringBuilder().append("id-").append(i).append(':').append(line).toString()));
        time("builder-loop", i -> { var b = new StringBuilder(); for (int j = 0; j < 50; j++) b.append("ab").append(j); return keep(b.toString()); });
        time("int-text", i -> keep(Integer.toString(i)));
        time("upper-case", i -> keep(line.toUpperCase(Locale.ROOT)));
    }

    static void arrays() throws Throwable {
        int[] ints = RANDOM.ints(4096).toArray(), sameInts = ints.clone(), spare = new int[4096];
        long[] longs = RANDOM.longs(4096).toArray();
        double[] doubles = RANDOM.doubles(4096).toArray();
        byte[] key = Arrays.copyOf(NOISE, 64), sameKey = key.clone();
        String[] names = new String[20];
        time("sort-longs", i -> { long[] copy = longs.clone(); Arrays.sort(copy); return copy[0]; });
        time("sort-doubles", i -> { double[] copy = doubles.clone(); Arrays.sort(copy); return (long) copy[0]; });
        time("sort-40", i -> { int[] copy = Arrays.copyOfRange(ints, i & 2047, (i & 2047) + 40); Arrays.sort(copy); return copy[0]; });
        time("equal-64", i -> Arrays.equals(key, sameKey) ? 1 : 0);
        time("mismatch", i -> Arrays.mismatch(ints, sameInts));
        time("hash-ints", i -> Arrays.hashCode(ints));
        time("hash-64", i -> Arrays.hashCode(key));
        time("fill", i -> { Arrays.fill(spare, i); return 0; });
        time("copy", i -> { System.arraycopy(ints, 0, spare, 0, 4096); return 0; });
        time("copy-200", i -> { System.arraycopy(ints, i & 63, spare, 0, 200); return 0; });
        time("copy-of", i -> keep(Arrays.copyOf(names, 30)));
        time("clone-ints", i -> keep(ints.clone()));
        time("matrix", i -> keep(new double[3][3]));
        time("grid", i -> keep(new int[20 + (i & 1)][30]));
        time("cube", i -> keep(new byte[4][4][4 + (i & 1)]));
        time("new-4k", i -> keep(new byte[4096]));
        ByteBuffer direct = ByteBuffer.allocateDirect(16384), little = direct.duplicate().order(ByteOrder.LITTLE_ENDIAN);
        time("direct-put-100", i -> direct.clear().put(NOISE, 0, 100).position());
        time("direct-get-4k", i -> direct.clear().get(OUT, 0, 4096).position());
        time("direct-longs", i -> { little.clear(); for (int j = 0; j < 2048; j++) little.putLong(j); return 0; });
        time("direct-swapped", i -> direct.clear().asIntBuffer().put(ints, 0, 256).position());
        time("heap-shorts", i -> { var b = ByteBuffer.wrap(NOISE); long s = 0; while (b.hasRemaining()) s += b.getShort(); return s; });
    }

    static class Bean implements Cloneable {
        public int count;
        public String name = "bean";
        public Bean() {}
        Object copy() throws Exception { return clone(); }
    }

    static void objects() throws Throwable {
        Class<?>[] kinds = {String.class, Integer.class, ArrayList.class, int[].class};
        Object[] arrays = {new int[3], new String[4]};
        Bean bean = new Bean();
        Field count = Bean.class.getField("count"), name = Bean.class.getField("name");
        Constructor<Bean> constructor = Bean.class.getConstructor();
        time("superclass", i -> keep(kinds[i & 3].getSuperclass()));
        time("is-hidden", i -> kinds[i & 3].isHidden() ? 1 : 0);
        time("array-length", i -> Array.getLength(arrays[i & 1]));
        time("array-get", i -> keep(Array.get(arrays[i & 1], 1)));
        time("array-set", i -> { Array.set(arrays[1], 1, "x"); return 0; });
        time("field", i -> { count.setInt(bean, i); return keep(name.get(bean)); });
        time("construct", i -> keep(constructor.newInstance()));
        time("clone-bean", i -> keep(bean.copy()));
        time("fresh-hash", i -> System.identityHashCode(new Bean()));
        WeakReference<Bean> weak = new WeakReference<>(bean);
        time("reference-clear", i -> { var r = new WeakReference<>(bean); r.clear(); return keep(r); });
        time("reference-get", i -> keep(weak.get()));
    }

    static void threads() throws Throwable {
        Object monitor = new Object();
        var reference = new AtomicReference<Object>();
        var number = new AtomicLong();
        time("millis", i -> System.currentTimeMillis());
        time("local-time", i -> LocalDateTime.now(ZoneOffset.UTC).getNano());
        time("holds-lock", i -> Thread.holdsLock(monitor) ? 1 : 0);
        time("interrupted", i -> Thread.interrupted() ? 1 : 0);
        time("notify-all", i -> { synchronized (monitor) { monitor.notifyAll(); } return 0; });
        time("get-and-set", i -> keep(reference.getAndSet(monitor)) + number.getAndSet(i));
        time("exchange", i -> number.compareAndExchange(i, i + 1));
        time("permit", i -> { LockSupport.unpark(Thread.currentThread()); LockSupport.park(); return 0; });
        ExecutorService pool = Executors.newSingleThreadExecutor();
        time("hand-over", i -> pool.submit(() -> 1).get());
        pool.shutdown();
        time("future", i -> CompletableFuture.supplyAsync(() -> 1, ForkJoinPool.commonPool()).join());
    }
}
