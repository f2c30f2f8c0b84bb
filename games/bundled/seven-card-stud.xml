<PokerGame name="Seven-card stud">
  <Description>
    Two cards down, four up and one down; the best five win.
  </Description>
  <MinPlayers>2</MinPlayers>
  <MaxPlayers>8</MaxPlayers>
  <Ante>1</Ante>
  <BringIn>3</BringIn>
  <MinBet>10</MinBet>
  <BigBet>20</BigBet>
  <Betting limit="fixed" betcap="4"/>
  <Sequences>
    <Sequence type="ante" call="no"/>
    <Sequence type="dealcard" street="Third street" cardtype="player" cardvisibility="player"
              count="2"/>
    <Sequence type="dealcard" cardtype="player" cardvisibility="all"/>
    <Sequence type="bet" opener="worstshowing" bringin="yes"/>
    <Sequence type="dealcard" street="Fourth street" cardtype="player" cardvisibility="all"/>
    <Sequence type="bet" opener="bestshowing"/>
    <Sequence type="dealcard" street="Fifth street" cardtype="player" cardvisibility="all"/>
    <Sequence type="bet" opener="bestshowing" minbet="BigBet"/>
    <Sequence type="dealcard" street="Sixth street" cardtype="player" cardvisibility="all"/>
    <Sequence type="bet" opener="bestshowing" minbet="BigBet"/>
    <Sequence type="dealcard" street="Seventh street" cardtype="player" cardvisibility="player"
              ifshort="community"/>
    <Sequence type="bet" opener="bestshowing" minbet="BigBet"/>
  </Sequences>
</PokerGame>
