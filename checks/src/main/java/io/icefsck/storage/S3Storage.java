package io.icefsck.storage;

import io.icefsck.storage.S3Failures.Request;
import io.icefsck.storage.StorageException.Kind;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectVersionsRequest;
import software.amazon.awssdk.services.s3.model.ListObjectVersionsResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.OptionalObjectAttributes;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Files in S3 and compatible stores, through list, head and get requests alone. */
final class S3Storage implements Storage {
  /** One attempt at a request. */
  private interface Attempt<T> {
    T run(S3Client s3, AwsRequestOverrideConfiguration login) throws IOException;
  }

  private final S3Connections connections;
  private final Function<Location, Map<String, String>> vended;
  private final RequestCounts counts;

  S3Storage(
      S3Connections connections,
      Function<Location, Map<String, String>> vended,
      RequestCounts counts) {
    this.connections = connections;
    this.vended = vended;
    this.counts = counts;
  }

  @Override
  public Optional<StoredFile> stat(Location file) {
    Optional<StoredFile> found = head(file);
    if (found.isPresent()) {
      return found;
    }
    // A 404 without a body also comes from a missing bucket or a wrong endpoint; a GET tells which.
    try {
      readRange(file, 0, 1);
    } catch (StorageException e) {
      if (e.kind() == Kind.ABSENT) {
        return Optional.empty();
      }
      throw e;
    }
    String message = "Cannot tell whether " + file + " exists: it comes and goes.";
    return Optional.of(
        head(file).orElseThrow(() -> new StorageException(Kind.UNAVAILABLE, message, null)));
  }

  @Override
  public byte[] read(Location file, int maxBytes) {
    return send(
        Request.READ,
        file,
        counts.gets,
        (s3, login) -> {
          try (var body = s3.getObject(get(file, login).build())) {
            return content(file, body, maxBytes);
          }
        });
  }

  @Override
  public byte[] readRange(Location file, long offset, int length) {
    if (length == 0) {
      return new byte[0];
    }
    String range = "bytes=" + offset + "-" + (offset + length - 1);
    return send(
        Request.READ,
        file,
        counts.gets,
        (s3, login) -> {
          try (var body = s3.getObject(get(file, login).range(range).build())) {
            GetObjectResponse response = body.response();
            boolean ranged = String.valueOf(response.contentRange()).contains(" " + offset + "-");
            if (!ranged && offset > 0 && !Long.valueOf(0).equals(response.contentLength())) {
              body.abort();
              throw new IOException("the store ignored the byte range");
            }
            return content(file, body, length);
          } catch (S3Exception e) {
            if (e.statusCode() == 416) {
              return new byte[0]; // The range starts past the end.
            }
            throw e;
          }
        });
  }

  @Override
  public Children children(Location folder) {
    List<StoredFile> files = new ArrayList<>();
    List<String> prefixes = listing(folder, files::add).level(prefix(folder));
    return new Children(
        files,
        prefixes.stream().map(key -> at(folder, key.substring(0, key.length() - 1))).toList());
  }

  @Override
  public void list(Location folder, Consumer<StoredFile> sink) {
    // Directory buckets list only prefixes that end in a slash.
    int width = isDirectoryBucket(folder) ? 1 : 2 * S3Connections.LISTING_THREADS;
    listing(folder, sink).all(prefix(folder), width, connections.listers());
  }

  @Override
  public List<LifecycleRule> lifecycleRules(Location location) {
    return send(
        Request.RULES,
        location,
        counts.gets,
        (s3, login) -> {
          try {
            return S3Answers.rules(
                at(location, ""),
                s3.getBucketLifecycleConfiguration(
                    request -> request.bucket(bucket(location)).overrideConfiguration(login)));
          } catch (S3Exception e) {
            if (S3Failures.code(e).equals("NoSuchLifecycleConfiguration")) {
              return List.of();
            }
            throw e;
          }
        });
  }

  @Override
  public Optional<DeletedVersion> deletedVersion(Location file) {
    // The key itself comes before all that it is a prefix of, and its newest versions first.
    ListObjectVersionsRequest.Builder request =
        ListObjectVersionsRequest.builder().bucket(bucket(file)).prefix(key(file));
    ListObjectVersionsResponse versions =
        send(
            Request.VERSIONS,
            file,
            counts.lists,
            (s3, login) -> s3.listObjectVersions(request.overrideConfiguration(login).build()));
    return S3Answers.deletedVersion(key(file), versions);
  }

  private Optional<StoredFile> head(Location file) {
    return send(
        Request.READ,
        file,
        counts.heads,
        (s3, login) -> {
          try {
            HeadObjectResponse head =
                s3.headObject(
                    request ->
                        request.bucket(bucket(file)).key(key(file)).overrideConfiguration(login));
            return Optional.of(S3Answers.file(file, head));
          } catch (S3Exception e) {
            if (e.statusCode() == 404) {
              return Optional.empty();
            }
            throw e;
          }
        });
  }

  private S3Listing listing(Location folder, Consumer<StoredFile> sink) {
    return new S3Listing(
        (prefix, delimiter, token) -> page(folder, prefix, delimiter, token),
        object -> sink.accept(S3Answers.file(at(folder, object.key()), object)));
  }

  private ListObjectsV2Response page(
      Location folder, String prefix, @Nullable String delimiter, @Nullable String token) {
    ListObjectsV2Request.Builder request =
        ListObjectsV2Request.builder()
            .bucket(bucket(folder))
            .prefix(prefix)
            .delimiter(delimiter)
            .continuationToken(token);
    if (!isDirectoryBucket(folder)) {
      request.optionalObjectAttributes(OptionalObjectAttributes.RESTORE_STATUS);
    }
    return send(
        Request.LIST,
        folder,
        counts.lists,
        (s3, login) -> {
          ListObjectsV2Response page =
              s3.listObjectsV2(request.overrideConfiguration(login).build());
          // The SDK takes an empty or foreign body for an empty listing.
          String next = page.nextContinuationToken();
          if (page.isTruncated() == null
              || (page.isTruncated() && (next == null || next.isEmpty() || next.equals(token)))) {
            throw new IOException("the answer is not a whole listing");
          }
          return page;
        });
  }

  private <T> T send(Request request, Location location, LongAdder count, Attempt<T> attempt) {
    try {
      Map<String, String> properties = vended.apply(location);
      var login = AwsRequestOverrideConfiguration.builder();
      AwsLogin.keys(new Settings(properties), "s3").ifPresent(login::credentialsProvider);
      S3Connection connection = connections.to(bucket(location), properties);
      return connection
          .attempts()
          .get(
              () -> {
                count.increment();
                return attempt.run(connection.client(), login.build());
              });
    } catch (StorageException e) {
      throw e;
    } catch (RuntimeException e) {
      throw S3Failures.explain(request, location, e);
    }
  }

  private byte[] content(Location file, ResponseInputStream<GetObjectResponse> body, int maxBytes)
      throws IOException {
    Long size = body.response().contentLength();
    if (size == null || body.response().eTag() == null) {
      body.abort();
      throw new IOException("the answer is not an object");
    }
    if (size > maxBytes) {
      body.abort();
      throw StorageException.tooLarge(file, size, maxBytes);
    }
    byte[] bytes = new byte[size.intValue()];
    if (body.readNBytes(bytes, 0, bytes.length) < bytes.length) {
      throw new EOFException("the body was cut short");
    }
    return counts.received(bytes);
  }

  private static GetObjectRequest.Builder get(
      Location file, AwsRequestOverrideConfiguration login) {
    return GetObjectRequest.builder()
        .bucket(bucket(file))
        .key(key(file))
        .overrideConfiguration(login);
  }

  private static boolean isDirectoryBucket(Location location) {
    return bucket(location).endsWith("--x-s3");
  }

  private static String bucket(Location location) {
    return location.text().split("/", 4)[2];
  }

  private static String key(Location location) {
    String[] parts = location.text().split("/", 4);
    return parts.length < 4 ? "" : parts[3];
  }

  private static String prefix(Location folder) {
    return folder.text().split("/", 4).length < 4 ? "" : key(folder) + "/";
  }

  /** The location of a key in the bucket of another location. */
  private static Location at(Location sibling, String key) {
    return new Location("s3://" + bucket(sibling) + "/" + key);
  }
}
