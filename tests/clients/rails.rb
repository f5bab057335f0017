# Run by check_rails.py, which names a scratch database in CHECK_DATABASE.
require "active_record"
require "active_record/fixtures"
require "stringio"
require "tmpdir"

ActiveRecord::Base.establish_connection(adapter: "postgresql", database: ENV.fetch("CHECK_DATABASE"))
ActiveRecord::Migration.verbose = false
$failed = false

def step(name)
  yield
  puts "ok rails.#{name}"
rescue StandardError => e
  $failed = true
  puts "FAIL rails.#{name}: #{e.class}: #{e.message}"
end

def equal(actual, expected)
  raise "expected #{expected.inspect}, got #{actual.inspect}" unless actual == expected
end

def raises(kind)
  yield
rescue kind
  nil
else
  raise "expected #{kind}"
end

def connection = ActiveRecord::Base.connection

def schema = ActiveRecord::SchemaDumper.dump(connection, StringIO.new).string

class CreateBlog < ActiveRecord::Migration[6.1]
  def change
    create_table :authors, comment: "People who write" do |t|
      t.string :email, null: false, limit: 80, index: { unique: true }
      t.jsonb :settings, null: false, default: {}
      t.uuid :token, default: -> { "gen_random_uuid()" }
      t.timestamps
    end
    create_table :posts do |t|
      t.references :author, null: false, foreign_key: { on_delete: :cascade }
      t.string :heading
      t.text :tags, array: true, default: []
      t.integer :price
      t.integer :lock_version, null: false, default: 0
      t.datetime :published_at, precision: 6
    end
  end
end

class ReshapePosts < ActiveRecord::Migration[6.1]
  def change
    rename_column :posts, :heading, :title
    change_column_null :posts, :title, false
    reversible do |direction|
      direction.up { change_column :posts, :price, :decimal, precision: 8, scale: 2 }
      direction.down { change_column :posts, :price, :integer }
      direction.up { add_index :posts, "lower(title)", name: "posts_by_title" }
      direction.down { remove_index :posts, name: "posts_by_title" }
    end
    add_index :posts, :published_at, order: :desc, where: "published_at IS NOT NULL"
    add_check_constraint :posts, "price >= 0", name: "price_not_negative"
  end
end

class Author < ActiveRecord::Base
  has_many :posts
end

class Post < ActiveRecord::Base
  belongs_to :author
end

def migrate(version)
  migrations = [CreateBlog.new("CreateBlog", 1), ReshapePosts.new("ReshapePosts", 2)]
  direction = version.zero? ? :down : :up
  ActiveRecord::Migrator.new(direction, migrations, connection.schema_migration, version).migrate
  Post.reset_column_information
end

step "failed_migration_changes_nothing" do
  migrate(1)
  Author.create!(email: "ann@example.org").posts.create!(price: 5)
  raises(StandardError) { migrate(2) }
  equal connection.column_exists?(:posts, :heading), true
end

step "later_migration_keeps_rows" do
  connection.execute("UPDATE posts SET heading = 'First'")
  migrate(2)
  equal Post.pluck(:title, :price), [["First", BigDecimal("5")]]
end

step "schema_dump_loads_to_the_same_schema" do
  dumped = schema
  ['comment: "People who write"', 't.string "email", limit: 80, null: false',
   'default: -> { "gen_random_uuid()" }', 't.decimal "price", precision: 8, scale: 2',
   't.text "tags", default: [], array: true', 't.index "lower((title)::text)"',
   'order: :desc, where: "(published_at IS NOT NULL)"', 'name: "price_not_negative"',
   'add_foreign_key "posts", "authors", on_delete: :cascade'].each do |line|
    raise "#{line} is missing from #{dumped}" unless dumped.include?(line)
  end
  eval(dumped)
  equal schema, dumped
end

step "fixtures" do
  Dir.mktmpdir do |folder|
    File.write("#{folder}/posts.yml", "one: {id: 7, author_id: 3, title: One, tags: [a, b]}")
    File.write("#{folder}/authors.yml", "bea: {id: 3, email: bea@example.org}")
    ActiveRecord::FixtureSet.create_fixtures(folder, %w[posts authors])
  end
  equal Author.find(3).posts.pluck(:tags), [%w[a b]]
  equal Author.create!(email: "cy@example.org").id, 4
end

step "upserts" do
  rows = %w[bea dee].map do |name|
    { email: "#{name}@example.org", settings: { theme: name }, created_at: Time.now,
      updated_at: Time.now }
  end
  equal Author.insert_all(rows, returning: %w[email]).rows, [["dee@example.org"]]
  Author.upsert_all(rows, unique_by: :email)
  equal Author.where("settings ->> 'theme' = ?", "bea").ids, [3]
end

step "queries" do
  Post.create!(author_id: 3, title: "Two", price: "2.50", tags: ["b"])
  equal Author.left_joins(:posts).group(:email).order(:email).count("posts.id").values, [2, 0, 0]
  equal Post.where("? = ANY (tags)", "b").order(id: :desc).limit(1).pluck(:title), ["Two"]
  equal Author.eager_load(:posts).where(posts: { price: 2..3 }).limit(5).map(&:id), [3]
end

step "constraints_and_locks" do
  raises(ActiveRecord::RecordNotUnique) { Author.create!(email: "bea@example.org") }
  raises(ActiveRecord::InvalidForeignKey) { Post.create!(author_id: 99, title: "Orphan") }
  stale = Post.find(7)
  Post.find(7).then { |post| post.with_lock { post.update!(title: "Uno") } }
  raises(ActiveRecord::StaleObjectError) { stale.update!(title: "Eins") }
  Post.transaction do
    Post.create!(author_id: 3, title: "Kept")
    Post.transaction(requires_new: true) do
      Author.delete_all
      raise ActiveRecord::Rollback
    end
  end
  equal Post.order(:title).pluck(:title), %w[Kept Two Uno]
end

step "migrate_backwards" do
  migrate(0)
  equal connection.tables.sort, %w[ar_internal_metadata schema_migrations]
end

exit !$failed
